"""Gives any patch a verdict. It needs no model and no search."""
