"""The English word vectors: MiniLM's input table of word pieces. The encoder is never run."""

from pathlib import Path

from huggingface_hub import hf_hub_download
from safetensors import safe_open

from textgraph_core.features.vectors import WordVectors, principal_components

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
REVISION = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"


def reduced_table() -> WordVectors:
    vocabulary, weights = (
        Path(hf_hub_download(MODEL, name, revision=REVISION))
        for name in ("vocab.txt", "model.safetensors")
    )
    pieces = vocabulary.read_text(encoding="utf-8").removesuffix("\n").split("\n")
    kept = [place for place, piece in enumerate(pieces) if not piece.startswith("[unused")]
    with safe_open(weights, framework="numpy") as tensors:
        table = tensors.get_tensor("embeddings.word_embeddings.weight")[kept]
    reduced = principal_components(table)
    return WordVectors.pack("minilm", [pieces[place] for place in kept], reduced, pieces=True)
