"""What may fill a typed hole: the grammar of edits and the semantic mask on it."""
