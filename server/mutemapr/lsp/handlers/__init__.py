"""One file for each request, and one for each family of notifications."""
