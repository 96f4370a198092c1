"""Word vectors for 50 languages: the input table of the multilingual encoder, which is not run."""

import json

import numpy as np
from safetensors import safe_open

from textgraph_core.data.downloading import Progress
from textgraph_core.features.known_encoders import KNOWN_ENCODERS
from textgraph_core.features.vector_files import SPARE_WORDS
from textgraph_core.features.vectors import WordVectors, fewest_pieces, principal_components
from textgraph_core.text.corpus import Corpus


def multilingual_vectors(train: Corpus, progress: Progress) -> WordVectors:
    """The training words' pieces, and the commonest others in the same letters.

    A run stores its vectors, and all 250,000 would take 64 MB.
    """
    folder = KNOWN_ENCODERS["multilingual"].checkpoint.fetched(progress).folder()
    listed = json.loads((folder / "tokenizer.json").read_bytes())["model"]["vocab"]
    words = [train.words[place] for place in np.unique(train.tokens)]
    letters, rows = set("▁" + "".join(words)), dict[str, int]()
    for row in np.argsort([-score for _, score in listed], kind="stable").tolist():
        piece = train.splitter.normalise(listed[row][0])
        if letters.issuperset(piece) and piece != "▁":
            rows.setdefault(piece, row)
    pieces = list(rows)
    used = {place for places in fewest_pieces(pieces)(words) for place in places}
    kept = [piece for place, piece in enumerate(pieces) if place < SPARE_WORDS or place in used]
    with safe_open(folder / "model.safetensors", framework="numpy") as tensors:
        table = tensors.get_tensor("embeddings.word_embeddings.weight")[[rows[p] for p in kept]]
    return WordVectors.pack("multilingual", kept, principal_components(table), pieces=True)
