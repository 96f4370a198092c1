"""The two encoders that are offered by name. The tables in docs/results.md use these revisions."""

from dataclasses import dataclass

from textgraph_core.features.hub import Checkpoint


@dataclass(frozen=True)
class KnownEncoder:
    checkpoint: Checkpoint
    megabytes: int


KNOWN_ENCODERS = {
    "english": KnownEncoder(
        Checkpoint("intfloat/e5-small-v2", "ffb93f3bd4047442299a41ebb6fa998a38507c52"), 134
    ),
    "multilingual": KnownEncoder(
        Checkpoint(
            "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
            "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
        ),
        485,
    ),
}


def known_encoder(name: str, is_english: bool) -> KnownEncoder | None:
    if name == "auto":
        name = "english" if is_english else "multilingual"
    return KNOWN_ENCODERS.get(name)


def checkpoint_of(name: str, is_english: bool = True) -> Checkpoint:
    """For a value of the setting `encoder`."""
    known = known_encoder(name, is_english)
    return known.checkpoint if known else Checkpoint.named(name)
