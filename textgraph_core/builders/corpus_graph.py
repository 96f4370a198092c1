"""Graphs over a whole corpus: PMI between words, and TF-IDF from words to documents or labels."""

import numpy as np
from scipy import sparse

from textgraph_core.arrays import Floats
from textgraph_core.text.statistics import neighbour_pmi
from textgraph_core.text.vocabulary import Documents

PMI_WINDOW = 20


def word_word_edges(
    documents: Documents, vocabulary_size: int, control: str = "real"
) -> sparse.csr_array:
    """(N, N) positive PMI between different words, or a control with no or shuffled edges."""
    if control == "none":
        return sparse.csr_array((vocabulary_size, vocabulary_size), dtype=np.float32)
    pmi = neighbour_pmi(documents, vocabulary_size, PMI_WINDOW)
    pmi -= sparse.diags_array(pmi.diagonal())
    if control == "shuffled":
        order = np.random.default_rng(0).permutation(vocabulary_size)
        pmi = pmi[order][:, order]
    return pmi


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
