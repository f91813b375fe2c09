"""Judges patches that someone else wrote."""
