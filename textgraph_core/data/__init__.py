"""From files to a Dataset: reading, columns, splits, checks, edits and the catalogue."""
