"""The k-nearest-neighbour graph over a document's distinct words.

A directed edge points from the word that occurs first to the other.
"""

from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from math import isqrt

import numpy as np
from scipy import sparse
from threadpoolctl import ThreadpoolController

from textgraph_core.arrays import Floats, Ints, offsets_of
from textgraph_core.builders.builder import Builder, Reach
from textgraph_core.builders.graph import Edges, Nodes
from textgraph_core.builders.settings import GraphSettings
from textgraph_core.text.statistics import unit_rows
from textgraph_core.text.vocabulary import Documents
from textgraph_core.translation import Phrase

PASSAGE_TOKENS = 5
# Similarities are computed for this many words at a time, so no words-by-words array is ever whole.
BLOCK_WORDS = 512
# Cosines are compared at this resolution, so that rounding noise never decides between equals.
RESOLUTION = 1e-5

_thread_pools = cache(ThreadpoolController)


def automatic_k(words: int) -> int:
    return max(3, min(7, isqrt(words)))


def k_for(settings: GraphSettings, words: int) -> int:
    return settings.k or automatic_k(words)


def knn_edges(documents: Documents, nodes: Nodes, settings: GraphSettings) -> Edges:
    """Link each word to its k most similar words in its document.

    An edge exists when either end picks the other. Ties go to the word that occurs first.
    """
    parts: list[Edges] = []
    bounds = offsets_of(np.bincount(nodes.document, minlength=len(documents)))
    for document, (first, last) in enumerate(pairwise(bounds.tolist())):
        size = last - first
        if size < 2:
            continue
        start, end = documents.offsets[document : document + 2]
        if settings.similarity == "meaning" and (encoded := documents.token_vectors):
            tokens, node = documents.source_token[start:end], nodes.of_token[start:end] - first
            states = encoded.sums(tokens, node, 1 / np.bincount(node)[node], size)
            # What all of a text's states have in common says nothing about a pair.
            profiles = unit_rows(states - states.mean(axis=0))
        elif settings.similarity == "meaning":
            profiles = documents.vectors[nodes.word[first:last]]
        else:
            idf = documents.idf[nodes.word[first:last]]
            profiles = _passage_profiles(nodes.of_token[start:end] - first, idf)
        neighbours = min(k_for(settings, size), size - 1)
        # NumPy's threads gain nothing on products this small, and would fight torch's for the
        # cores.
        with _thread_pools().limit(limits=1, user_api="blas"):
            parts += _nearest(profiles, neighbours, first)
    return Edges.join(parts).simplified(directed=False)


def _passage_profiles(node_of_token: Ints, idf: Floats) -> sparse.csr_array:
    """(words, passages) TF-IDF over overlapping passages, each row at length 1."""
    positions = np.arange(len(node_of_token))
    # Passages may overhang the ends, so that every token is in equally many.
    passage = (positions[:, None] + np.arange(PASSAGE_TOKENS)).ravel()
    word = np.repeat(node_of_token, PASSAGE_TOKENS)
    # Scaling each passage is what lets IDF matter: a constant per word would cancel in a cosine.
    values = idf[word] / np.sqrt(np.bincount(passage, weights=idf[word] ** 2))[passage]
    profiles = sparse.csr_array((values, (word, passage)))
    return sparse.diags_array(1 / np.sqrt((profiles * profiles).sum(axis=1))) @ profiles


def _nearest(profiles: Floats | sparse.csr_array, k: int, first_node: int) -> Iterator[Edges]:
    size = profiles.shape[0]
    for start in range(0, size, BLOCK_WORDS):
        cosines = profiles[start : start + BLOCK_WORDS] @ profiles.T
        if not isinstance(cosines, np.ndarray):
            cosines = cosines.toarray()
        rows = np.arange(len(cosines))
        ranking = np.rint(cosines / RESOLUTION)
        ranking[rows, start + rows] = -np.inf
        picks = np.empty((k, len(rows)), dtype=np.int64)
        for pick in picks:
            pick[:] = ranking.argmax(axis=1)  # the first of equals
            ranking[rows, pick] = -np.inf
        yield Edges.of(
            source=np.tile(first_node + start + rows, k),
            target=first_node + picks.ravel(),
            weight=cosines[rows, picks].ravel().clip(0, 1),
            level=np.repeat(np.arange(1, k + 1), len(rows)),
        )


BUILDER = Builder(
    knn_edges,
    Reach("k", 1, k_for),
    caption=Phrase("kNN links each word to the k that are most like it."),
    links_distinct_words=True,
    weights_are_similarities=True,
)
