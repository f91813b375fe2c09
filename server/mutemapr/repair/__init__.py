"""Repair until the tests pass: locate, search, rank, confirm."""
