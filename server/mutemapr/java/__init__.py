"""What is known about Java source: text, syntax, types, scopes and flow."""
