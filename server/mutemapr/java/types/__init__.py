"""Types, the classes that declare them, and how they relate. Nothing here looks into a method's body."""
