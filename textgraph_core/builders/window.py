"""The sliding-window graph. A directed edge points from the earlier word to the later."""

import numpy as np

from textgraph_core.builders.builder import Builder, Reach
from textgraph_core.builders.graph import Edges, Nodes
from textgraph_core.builders.settings import GraphSettings
from textgraph_core.text.vocabulary import Documents
from textgraph_core.translation import Phrase


def window_edges(documents: Documents, nodes: Nodes, settings: GraphSettings) -> Edges:
    """Link the words that are fewer than `window` positions apart in one document."""
    document = documents.token_document
    parts = []
    for gap in range(1, settings.window):
        left = np.flatnonzero(document[:-gap] == document[gap:])
        parts.append(Edges.of(left, left + gap, level=gap + 1))
    return Edges.join(parts).between_nodes(nodes, settings.is_directed)


BUILDER = Builder(
    window_edges,
    Reach("window", 2, lambda settings, _: settings.window),
    Phrase("An edge links two words that stand within one window."),
)
