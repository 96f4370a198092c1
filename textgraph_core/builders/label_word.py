"""PDGCN's label-word graph, kept as its factor Q: the adjacency A = QQᵀ is never built.

N words, L labels. Equation numbers are the paper's.
"""

import numpy as np
from scipy import sparse

from textgraph_core.arrays import Floats, Ints
from textgraph_core.builders.corpus_graph import normalised_adjacency, word_word_edges
from textgraph_core.text.statistics import positive_pmi, tfidf_matrix, unit_rows
from textgraph_core.text.vocabulary import Documents

# Unknown words are estimated this many at a time, to bound the size of U.
BLOCK_WORDS = 2000


def sparse_label_totals(matrix: sparse.csr_array, targets: Ints, labels: int) -> sparse.csr_array:
    """(N, L) the columns of a document-by-word matrix, summed over each label's documents."""
    ones = np.ones(len(targets), dtype=np.float32)
    member = sparse.csr_array((ones, (np.arange(len(targets)), targets)), (len(targets), labels))
    return matrix.T @ member


def label_totals(matrix: sparse.csr_array, targets: Ints, labels: int) -> Floats:
    return np.ascontiguousarray(sparse_label_totals(matrix, targets, labels).toarray())


def label_distribution(counts: Floats, smoothing: float = 0.0) -> Floats:
    """(N, L) eq. 6: P[w, y], the share of the training documents holding w that have label y.

    `smoothing` adds that many imagined documents, spread as the labels are. A word that training
    never saw has a row of zeros.
    """
    documents = counts.sum(axis=1, keepdims=True)
    prior = counts.sum(axis=0) / counts.sum().clip(min=1)
    smoothed = (counts + smoothing * prior) / np.maximum(documents + smoothing, 1e-12)
    return (smoothed * (documents > 0)).astype(np.float32)


def with_unknown_words(distribution: Floats, occurs: sparse.csr_array) -> Floats:
    """Eq. 3-5 and 7: fill P's empty rows with U · P_known, where U is PMI over documents.

    `occurs` is (documents, N), 1 where a word occurs, over labelled and unlabelled texts.
    """
    frequency = occurs.sum(axis=0)
    unknown = np.flatnonzero((distribution.sum(axis=1) == 0) & (frequency > 0))
    by_word = occurs.T.tocsr()
    estimated = distribution.copy()
    for start in range(0, len(unknown), BLOCK_WORDS):
        block = unknown[start : start + BLOCK_WORDS]
        pmi = mutual_information(by_word[block], occurs)
        estimate = pmi @ distribution
        estimated[block] = estimate / np.maximum(estimate.sum(axis=1, keepdims=True), 1e-12)
    return estimated


def mutual_information(of_words: sparse.csr_array, occurs: sparse.csr_array) -> sparse.csr_array:
    """Eq. 3-5: some rows of U. `of_words` has those words' columns of `occurs`, as its rows."""
    together, documents = of_words @ occurs, occurs.shape[0]
    return positive_pmi(together, of_words.sum(axis=1), occurs.sum(axis=0), documents)


def edge_factor(distribution: Floats) -> Floats:
    """(N + L, L) eq. 9-14: Q, the rows of [P; I] at length 1.

    In A = QQᵀ, a word-word edge is a cosine, a word-label edge is Q's own entry, and the
    label-label block is I.
    """
    return unit_rows(np.vstack([distribution, np.eye(distribution.shape[1], dtype=np.float32)]))


def cooccurrence_adjacency(
    documents: Documents, targets: Ints, words: int, labels: int
) -> sparse.csr_array:
    """Â of the paper's ablation: PMI between words, and mean TF-IDF from labels to words."""
    tfidf = tfidf_matrix(
        documents.known_counts(words), documents.by_vocabulary(documents.idf, words)
    )
    means = label_totals(tfidf, targets, labels) / np.bincount(targets)
    return normalised_adjacency(word_word_edges(documents, words), sparse.csr_array(means.T))[0]
