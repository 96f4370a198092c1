"""The lessons of the Learn page. Every number in them comes from a trained run."""
