"""Runs the product, as a user would, on a folder of known bugs."""
