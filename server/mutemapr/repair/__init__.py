"""Repairs a project until its tests pass. Each folder is a stage, and `session` leads through them."""
