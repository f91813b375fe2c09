"""Control flow, definite assignment and exceptions inside a member."""
