"""One module for each view of a page."""
