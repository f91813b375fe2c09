"""The `mutemapr` command."""
