"""The MCP server, through which coding agents explain, repair, verify and test."""
