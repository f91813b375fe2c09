"""The sources of patches. None of them blocks."""
