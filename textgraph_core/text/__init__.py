"""From text to numbers: tokens, vocabulary and word vectors."""
