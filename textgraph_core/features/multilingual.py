"""Word vectors for 50 languages: the input table of the multilingual encoder, which is not run.

A compact copy ships with the app: see shipping/minilm.py.
"""

import json
from dataclasses import replace
from functools import cache

import numpy as np
from safetensors import safe_open

from textgraph_core.arrays import Floats
from textgraph_core.data.downloading import Progress
from textgraph_core.features.known_encoders import KNOWN_ENCODERS
from textgraph_core.features.vector_files import SPARE_WORDS
from textgraph_core.features.vectors import WORD_START, WordVectors, principal_components
from textgraph_core.paths import COMPACT_VECTORS
from textgraph_core.text.corpus import Corpus
from textgraph_core.text.spelling import normalise

WIDTH = 256


def multilingual_vectors(train: Corpus, progress: Progress) -> WordVectors:
    pieces, table = whole_table(progress)
    reduced = principal_components(table, WIDTH)
    return _narrowed(WordVectors.pack("multilingual", pieces, reduced, pieces=True), train)


def compact_vectors(train: Corpus) -> WordVectors:
    return _narrowed(_compact(), train)


def whole_table(progress: Progress) -> tuple[list[str], Floats]:
    """The pieces, normalised as our words are and the commonest first, and their rows."""
    folder = KNOWN_ENCODERS["multilingual"].checkpoint.fetched(progress).folder()
    listed = json.loads((folder / "tokenizer.json").read_bytes())["model"]["vocab"]
    rows: dict[str, int] = {}
    for row in np.argsort([-score for _, score in listed], kind="stable").tolist():
        if (piece := normalise(listed[row][0])) != WORD_START and not piece.startswith("<"):
            rows.setdefault(piece, row)
    with safe_open(folder / "model.safetensors", framework="numpy") as tensors:
        table = tensors.get_tensor("embeddings.word_embeddings.weight")
    return list(rows), table[list(rows.values())]


@cache
def _compact() -> WordVectors:
    return WordVectors.load(COMPACT_VECTORS, "compact", pieces=True)


def _narrowed(vectors: WordVectors, train: Corpus) -> WordVectors:
    """What a run stores: the pieces in the training texts' letters, and all single characters.

    Of the former it keeps those that the training words use, and the commonest others.
    """
    words = [train.words[place] for place in np.unique(train.tokens)]
    letters = {WORD_START, *"".join(words)}
    vectors = _rows(vectors, [len(one) == 1 or letters.issuperset(one) for one in vectors.entries])
    kept = np.array([len(one) == 1 for one in vectors.entries])
    kept[:SPARE_WORDS] = True
    kept[vectors.rows_of(words)[1]] = True
    return _rows(vectors, kept.tolist())


def _rows(vectors: WordVectors, kept: list[bool]) -> WordVectors:
    entries = [entry for entry, is_kept in zip(vectors.entries, kept, strict=True) if is_kept]
    return replace(vectors, entries=entries, table=vectors.table[kept], scales=vectors.scales[kept])
