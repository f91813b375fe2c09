"""Finds the version in which the failing tests passed, and the part of the change since that fails them."""
