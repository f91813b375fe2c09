"""Figures on real fixes from held-out repositories."""
