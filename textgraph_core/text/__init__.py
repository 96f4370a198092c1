"""From text to numbers: tokens with their spans, parses and the vocabulary."""
