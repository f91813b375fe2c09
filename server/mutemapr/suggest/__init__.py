"""Ranked single- and multi-location fixes for a snapshot."""
