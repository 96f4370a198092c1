"""The one way to a document's graph, for training, prediction and drawing alike."""

import zlib
from collections.abc import Collection

import numpy as np

from textgraph_core.arrays import rank_within
from textgraph_core.builders.graph import Edges, Graph, Nodes, position_nodes, word_nodes
from textgraph_core.builders.settings import GraphSettings
from textgraph_core.text.vocabulary import Documents

GOLDEN_RATIO = np.uint64(0x9E3779B97F4A7C15)  # times 2⁶⁴; it spreads a number over all the bits


def build_graph(
    documents: Documents, settings: GraphSettings, cut: Collection[tuple[str, str]] = ()
) -> Graph:
    """The graphs of all `documents`, without the edges between the pairs of words in `cut`."""
    builder, directed = settings.builder, settings.is_directed
    nodes = position_nodes(documents) if settings.by_position else word_nodes(documents)
    edges = Edges.join([])
    if settings.edges != "none":
        edges = builder.edges(documents, nodes, settings)
        if settings.hubs:
            hubs = _hub_edges(documents, settings.hubs).between(nodes.of_token)
            edges = Edges.join([edges, hubs]).simplified(directed)
    if settings.edges == "shuffled":
        edges = _shuffled(edges, nodes, documents, settings.shuffle_anew)
    if cut:
        edges = _without_pairs(edges, nodes, documents, cut)
    return Graph(nodes, edges, directed, builder.relations, builder.weights_are_similarities)


def _hub_edges(documents: Documents, hubs: int) -> Edges:
    """Links between the first positions of each document's top TF-IDF words."""
    words = word_nodes(documents)
    order = np.lexsort((-words.counts * documents.idf[words.word], words.document))
    top = order[rank_within(words.document) < hubs]
    document, position = words.document[top], words.position[top]
    parts = []
    for gap in range(1, hubs):
        left = np.flatnonzero(document[:-gap] == document[gap:])
        earlier, later = np.sort([position[left], position[left + gap]], axis=0)
        parts.append(Edges.of(earlier, later))
    return Edges.join(parts)


def _shuffled(edges: Edges, nodes: Nodes, documents: Documents, anew: bool) -> Edges:
    """The same shape of graph over the wrong words.

    The shuffle is a hash of the document's own words, so it never depends on the batch.
    """
    hashes = np.array(
        [
            zlib.crc32(f"{place} {documents.words[word]}".encode())
            for place, word in zip(
                rank_within(nodes.document).tolist(), nodes.word.tolist(), strict=True
            )
        ],
        dtype=np.uint64,
    )
    if anew:  # multiplicative hashing, with an odd factor that the whole document decides
        factors = np.zeros(len(documents), np.uint64)
        np.add.at(factors, nodes.document, hashes * GOLDEN_RATIO)
        hashes *= factors[nodes.document] | np.uint64(1)
    return edges.between(np.lexsort((hashes, nodes.document)))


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
