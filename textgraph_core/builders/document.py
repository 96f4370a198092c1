"""The one builder of document graphs, for training, prediction and drawing alike."""

import zlib
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from textgraph_core.arrays import rank_within
from textgraph_core.builders.graph import Edges, Graph, Nodes, position_nodes, word_nodes
from textgraph_core.builders.knn import knn_edges
from textgraph_core.builders.window import window_edges
from textgraph_core.settings import Settings, option
from textgraph_core.text.vocabulary import Documents

MAX_REACH = 20
EDGE_CONTROLS = ("real", "none", "shuffled")


@dataclass(frozen=True, kw_only=True)
class GraphSettings(Settings):
    graph: str = option("window", "How words are linked.", choices=("window", "knn"), basic=True)
    window: int = option(
        3,
        "Words are linked when fewer than this many positions apart.",
        bounds=(2, MAX_REACH),
        basic=True,
        only_with=("graph", "window"),
    )
    k: int = option(
        0,
        "Each word is linked to this many similar words; 0 chooses by the document's length.",
        bounds=(0, MAX_REACH),
        basic=True,
        only_with=("graph", "knn"),
    )
    similarity: str = option(
        "meaning",
        "Compare words by their vectors (meaning) or by the passages they share (context).",
        choices=("meaning", "context"),
        only_with=("graph", "knn"),
    )
    hubs: int = option(0, "Link this many top TF-IDF words to one another.", bounds=(0, 20))
    edges: str = option("real", "Controls for testing the graph.", choices=EDGE_CONTROLS)

    @property
    def reach_name(self) -> str:
        """The setting that says how far this graph reaches."""
        return "window" if self.graph == "window" else "k"


def build_graph(
    documents: Documents,
    settings: GraphSettings,
    *,
    by_position: bool,
    cut: Collection[tuple[str, str]] = (),
) -> Graph:
    """The graphs of all `documents`, without the edges between the pairs of words in `cut`.

    Nodes are distinct words, unless `by_position` is set and the graph is a window graph.
    """
    by_position = by_position and settings.graph == "window"
    nodes = position_nodes(documents) if by_position else word_nodes(documents)
    if settings.edges == "none":
        return Graph(nodes, Edges.join([]))
    if settings.graph == "knn":
        edges = knn_edges(documents, nodes, settings.k, settings.similarity)
    else:
        edges = window_edges(documents, settings.window)
        if not by_position:
            edges = edges.between(nodes.of_token).simplified()
    if settings.hubs:
        hubs = _hub_edges(documents, settings.hubs).between(nodes.of_token)
        edges = Edges.join([edges, hubs]).simplified()
    if settings.edges == "shuffled":
        edges = _shuffled(edges, nodes, documents)
    if cut:
        edges = _without_pairs(edges, nodes, documents, cut)
    return Graph(nodes, edges)


def _hub_edges(documents: Documents, hubs: int) -> Edges:
    """Links between the first positions of each document's top TF-IDF words."""
    words = word_nodes(documents)
    order = np.lexsort((-words.counts * documents.idf[words.word], words.document))
    top = order[rank_within(words.document) < hubs]
    document, position = words.document[top], words.position[top]
    parts = []
    for gap in range(1, hubs):
        left = np.flatnonzero(document[:-gap] == document[gap:])
        parts.append(Edges.unweighted(position[left], position[left + gap], level=0))
    return Edges.join(parts)


def _shuffled(edges: Edges, nodes: Nodes, documents: Documents) -> Edges:
    """The same shape of graph over the wrong words.

    The shuffle is a hash of the document's own words, so it never depends on the batch.
    """
    hashes = [
        zlib.crc32(f"{place} {documents.words[word]}".encode())
        for place, word in zip(
            rank_within(nodes.document).tolist(), nodes.word.tolist(), strict=True
        )
    ]
    return edges.between(np.lexsort((np.array(hashes), nodes.document)))


def _without_pairs(
    edges: Edges, nodes: Nodes, documents: Documents, cut: Collection[tuple[str, str]]
) -> Edges:
    places = {word: place for place, word in enumerate(documents.words)}
    source, target = nodes.word[edges.source], nodes.word[edges.target]
    kept = np.ones(len(edges), dtype=bool)
    for pair in cut:
        one, other = (places.get(word, -1) for word in pair)
        kept &= ~((source == one) & (target == other) | (source == other) & (target == one))
    return edges.select(kept)
