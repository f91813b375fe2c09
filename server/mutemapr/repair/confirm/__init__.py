"""Tests the best plausible patches as the user's build would."""
