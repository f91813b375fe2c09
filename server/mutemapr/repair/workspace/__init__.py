"""The project as one repair sees it: its sources, their classes, and what git knows of them."""
