"""The worker processes and their protocol."""
