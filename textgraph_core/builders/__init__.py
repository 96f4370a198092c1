"""Graphs from text: per document (window, kNN) and per corpus (label-word, document-word)."""
