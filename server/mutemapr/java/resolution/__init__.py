"""What each name, expression and call inside a member stands for."""
