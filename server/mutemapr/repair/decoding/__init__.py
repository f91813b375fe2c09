"""Processes that hold the model and the types, and answer with plain data."""
