"""What a node starts with: its word's vector, and its weight in the document."""

BUILT_IN_VECTORS = ("auto", "minilm", "compact", "multilingual", "corpus")
ENCODERS, NO_ENCODER = ("auto", "english", "multilingual"), "none"
