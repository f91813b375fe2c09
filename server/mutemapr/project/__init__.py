"""Maven, Gradle and plain folders, each read into one project description."""
