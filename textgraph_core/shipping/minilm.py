"""The word vectors that ship: two MiniLMs' input tables of word pieces. No encoder is run."""

from pathlib import Path

import regex
from huggingface_hub import hf_hub_download
from safetensors import safe_open

from textgraph_core.features.multilingual import whole_table
from textgraph_core.features.vectors import WordVectors, principal_components
from textgraph_core.text.segmenting import has_words
from textgraph_core.text.spelling import SYLLABLE

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
REVISION = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
WIDTH = 256
COMPACT_PIECES, COMPACT_WIDTH = 90_000, 128
_MARK = regex.compile(r"\p{M}")
_FIRST = regex.compile(rf"^.$|{SYLLABLE.pattern}|[\p{{Thai}}\p{{Lao}}\p{{Khmer}}\p{{Myanmar}}]")


def reduced_table() -> WordVectors:
    vocabulary, weights = (
        Path(hf_hub_download(MODEL, name, revision=REVISION))
        for name in ("vocab.txt", "model.safetensors")
    )
    pieces = vocabulary.read_text(encoding="utf-8").removesuffix("\n").split("\n")
    kept = [place for place, piece in enumerate(pieces) if not piece.startswith("[unused")]
    with safe_open(weights, framework="numpy") as tensors:
        table = tensors.get_tensor("embeddings.word_embeddings.weight")[kept]
    reduced = principal_components(table, WIDTH)
    return WordVectors.pack("minilm", [pieces[place] for place in kept], reduced, pieces=True)


def compact_table() -> WordVectors:
    """The commonest multilingual pieces. Single letters and the unspaced scripts go first."""
    pieces, table = whole_table(lambda _: None)
    rows = [row for row, piece in enumerate(pieces) if has_words(piece) or _MARK.search(piece)]
    rows.sort(key=lambda row: not _FIRST.search(pieces[row]))
    kept = sorted(rows[:COMPACT_PIECES])
    reduced = principal_components(table[kept], COMPACT_WIDTH)
    return WordVectors.pack("compact", [pieces[row] for row in kept], reduced, pieces=True)
