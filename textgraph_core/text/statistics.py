"""TF-IDF and pointwise mutual information over sparse counts."""

import zlib

import numpy as np
from scipy import sparse

from textgraph_core.arrays import Floats, Ints
from textgraph_core.text.vocabulary import UNKNOWN, Documents

PROFILE_WIDTH = 8192
PAIRS_AT_ONCE = 20_000_000  # bounds the memory that counting word pairs takes


def unit_rows(matrix: Floats) -> Floats:
    """Each row at length 1; a row of zeros stays zero."""
    return matrix / np.maximum(np.linalg.norm(matrix, axis=1, keepdims=True), 1e-12)


def unit_within(values: Floats, groups: Ints) -> Floats:
    """`values`, scaled so that each group has length 1."""
    lengths = np.sqrt(np.bincount(groups, weights=values**2))
    return (values / np.maximum(lengths, 1e-12)[groups]).astype(np.float32)


def tfidf_matrix(counts: sparse.csr_array, idf: Floats) -> sparse.csr_array:
    """(1 + ln count) · idf for each entry of a document-by-word matrix, with rows of length 1."""
    entries = counts.tocoo()
    weights = unit_within((1 + np.log(entries.data)) * idf[entries.col], entries.row)
    return sparse.csr_array((weights, counts.indices, counts.indptr), shape=counts.shape)


def positive_pmi(
    together: sparse.csr_array, row_counts: Floats, column_counts: Floats, total: float
) -> sparse.csr_array:
    """max(0, ln(p(i, j) / (p(i) p(j)))) from joint counts, single counts and their total."""
    expected = np.repeat((row_counts / total).astype(np.float32), np.diff(together.indptr))
    expected *= column_counts.astype(np.float32)[together.indices]
    result = together.astype(np.float32, copy=True)
    result.data = np.log(result.data / expected).clip(min=0)
    result.eliminate_zeros()
    return result


def neighbour_pmi(documents: Documents, vocabulary_size: int, window: int) -> sparse.csr_array:
    """(N, N) sparse positive PMI of known words that stand fewer than `window` positions apart."""
    together = sparse.csr_array((vocabulary_size, vocabulary_size), dtype=np.float32)
    for part in documents.chunks(PAIRS_AT_ONCE // window):
        keys, counts = np.unique(_pair_keys(part, vocabulary_size, window), return_counts=True)
        pairs = [ids.astype(np.int32) for ids in np.divmod(keys, vocabulary_size)]
        together += sparse.csr_array((counts.astype(np.float32), pairs), shape=together.shape)
    return pair_pmi(together)


def pair_pmi(one_way: sparse.csr_array) -> sparse.csr_array:
    """Positive PMI, from counts of pairs of words in which each meeting stands once."""
    together = one_way + one_way.T
    totals = together.sum(axis=1)
    return positive_pmi(together, totals, totals, max(totals.sum(), 1))


def _pair_keys(documents: Documents, vocabulary_size: int, window: int) -> Ints:
    """The lower id · N + the higher id, each time that two known words stand near each other."""
    narrowest = np.min_scalar_type(vocabulary_size**2)  # which sorts fastest
    ids, document = documents.word_ids[documents.tokens].astype(narrowest), documents.token_document
    keys = []
    for gap in range(1, window):
        low, high = np.minimum(ids[:-gap], ids[gap:]), np.maximum(ids[:-gap], ids[gap:])
        near = (document[:-gap] == document[gap:]) & (low != UNKNOWN)
        keys.append((low * vocabulary_size + high)[near])
    return np.concatenate(keys)


def bigram_keys(documents: Documents, vocabulary_size: int) -> tuple[Ints, Ints]:
    """Where a known word is followed by another, and there the first's id · N + the second's."""
    ids, document = documents.word_ids[documents.tokens], documents.token_document
    position = np.flatnonzero(
        (document[:-1] == document[1:]) & (ids[:-1] != UNKNOWN) & (ids[1:] != UNKNOWN)
    )
    return position, ids[position] * vocabulary_size + ids[position + 1]


def word_profiles(documents: Documents) -> Floats:
    """(M, PROFILE_WIDTH + D) at length 1: each document's TF-IDF, beside its mean word vector.

    Words are hashed, so those that no training saw count too.
    """
    tfidf = tfidf_matrix(documents.counts(), documents.idf).tocoo()
    hashes = np.array(
        [zlib.crc32(documents.words[word].encode()) for word in tfidf.col], dtype=np.int64
    )
    hashed = np.zeros((len(documents), PROFILE_WIDTH), dtype=np.float32)
    np.add.at(hashed, (tfidf.row, hashes % PROFILE_WIDTH), tfidf.data)
    meaning = tfidf.tocsr() @ documents.vectors
    if encoded := documents.token_vectors:
        weight = documents.idf[documents.tokens]
        meaning = encoded.sums(
            documents.source_token, documents.token_document, weight, len(documents)
        )
    # Never scaled up: where few words have a vector, those few must not speak for the whole text.
    return unit_rows(
        np.hstack([hashed, meaning / np.linalg.norm(meaning, axis=1, keepdims=True).clip(min=1)])
    )
