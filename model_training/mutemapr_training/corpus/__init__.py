"""Real fixes and clean files, mined from git histories into a data set."""
