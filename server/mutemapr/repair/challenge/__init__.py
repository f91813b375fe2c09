"""Asks more of a plausible patch than that the tests pass."""
