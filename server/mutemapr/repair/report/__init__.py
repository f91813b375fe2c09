"""The result, and its forms: JSON, SARIF, a patch, changed files."""
