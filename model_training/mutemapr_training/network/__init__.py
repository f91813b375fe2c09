"""The graph transformer in torch."""
