"""Synthetic faults, made by running the repair templates in reverse."""
