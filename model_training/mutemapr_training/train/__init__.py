"""From data sets to trained weights."""
