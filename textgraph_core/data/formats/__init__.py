"""One reader for each kind of file. Each returns a Table of strings."""
