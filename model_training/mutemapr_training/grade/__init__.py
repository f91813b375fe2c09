"""Fits the ranker that grades fixes."""
