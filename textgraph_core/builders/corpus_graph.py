"""Graphs over a whole corpus: edges between words, and from words to documents or labels."""

from collections.abc import Callable

import numpy as np
import torch
from scipy import sparse

from textgraph_core.arrays import Floats
from textgraph_core.builders.dependency import dependency_edges
from textgraph_core.builders.graph import position_nodes
from textgraph_core.builders.settings import GraphSettings
from textgraph_core.text.statistics import neighbour_pmi, pair_pmi
from textgraph_core.text.vocabulary import UNKNOWN, Documents

PMI_WINDOW = 20
COMPARED_WORDS = 20_000
Measure = Callable[[Documents, int], sparse.csr_array]  # (N, N), given N


def word_word_edges(
    documents: Documents,
    vocabulary_size: int,
    control: str = "real",
    measure: Measure | None = None,
) -> sparse.csr_array:
    """(N, N) `measure` or PMI between different words, or a control with no or shuffled edges."""
    if control == "none":
        return sparse.csr_array((vocabulary_size, vocabulary_size), dtype=np.float32)
    edges = (measure or nearby_pmi)(documents, vocabulary_size)
    edges -= sparse.diags_array(edges.diagonal())
    if control == "shuffled":
        order = np.random.default_rng(0).permutation(vocabulary_size)
        edges = edges[order][:, order]
    return edges


def nearby_pmi(documents: Documents, vocabulary_size: int) -> sparse.csr_array:
    return neighbour_pmi(documents, vocabulary_size, PMI_WINDOW)


def dependency_pmi(documents: Documents, vocabulary_size: int) -> sparse.csr_array:
    """Positive PMI of a word and its head, over the parses of all documents."""
    arcs = dependency_edges(documents, position_nodes(documents), GraphSettings())
    ids = documents.word_ids[documents.tokens]
    ends = np.array([ids[arcs.source], ids[arcs.target]])
    ends = ends[:, (ends != UNKNOWN).all(axis=0)]
    ones = np.ones(ends.shape[1], np.float32)
    return pair_pmi(sparse.csr_array((ones, tuple(ends)), (vocabulary_size, vocabulary_size)))


def similar_words(documents: Documents, vocabulary_size: int, k: int) -> sparse.csr_array:
    """The cosine of each word's vector with its k nearest, among the commonest words."""
    vectors = torch.from_numpy(documents.by_vocabulary(documents.vectors, vocabulary_size))
    counts = documents.by_vocabulary(documents.document_frequency() * 1.0, vocabulary_size)
    words = np.flatnonzero(counts)
    common = words[np.argsort(-counts[words], kind="stable")[:COMPARED_WORDS]]
    k, candidates = min(k + 1, len(common)), vectors[common].T  # a word also finds itself
    nearest = [(part @ candidates).topk(k) for part in vectors[words].split(512)]
    cosine, place = (torch.cat(parts).numpy().ravel() for parts in zip(*nearest, strict=True))
    picked = (cosine.clip(min=0), (words.repeat(k), common[place]))
    one_way = sparse.csr_array(picked, (vocabulary_size, vocabulary_size))
    return one_way.maximum(one_way.T)


def normalised_adjacency(
    word_word: sparse.csr_array, other_word: sparse.csr_array
) -> tuple[sparse.csr_array, Floats]:
    """Â = D^-½ A D^-½ with self-loops, and the degrees D.

    The N words come first, then the rows of `other_word`: documents or labels.
    """
    adjacency = sparse.block_array([[word_word, other_word.T], [other_word, None]], format="csr")
    adjacency += sparse.eye_array(adjacency.shape[0], dtype=np.float32)
    degrees = adjacency.sum(axis=1)
    scale = degrees**-0.5
    adjacency.data *= np.repeat(scale, np.diff(adjacency.indptr)) * scale[adjacency.indices]
    return adjacency, degrees
