"""Shares the workers among the sources, against the clock."""
