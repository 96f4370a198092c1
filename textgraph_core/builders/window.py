"""The sliding-window graph."""

import numpy as np

from textgraph_core.builders.graph import Edges
from textgraph_core.text.corpus import Corpus


def window_edges(corpus: Corpus, window: int) -> Edges:
    """Link token positions that are fewer than `window` apart in one document."""
    document = corpus.token_document
    parts = []
    for gap in range(1, window):
        left = np.flatnonzero(document[:-gap] == document[gap:])
        parts.append(Edges.unweighted(left, left + gap, level=gap + 1))
    return Edges.join(parts)
