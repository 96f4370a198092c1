"""The three sources of word vectors, and the default choice between them."""

from functools import cache
from pathlib import Path

import numpy as np

from textgraph_core.errors import TextGraphError
from textgraph_core.features import BUILT_IN_VECTORS
from textgraph_core.features.vector_files import file_vectors
from textgraph_core.features.vectors import WordVectors
from textgraph_core.paths import SHARED_VECTORS
from textgraph_core.text.corpus import Corpus
from textgraph_core.text.statistics import neighbour_pmi, unit_rows
from textgraph_core.text.vocabulary import Vocabulary, default_min_documents

CORPUS_WIDTH = 128
MIN_COVERAGE = 0.9


def choose_vectors(source: str, train: Corpus, vocabulary: Vocabulary) -> WordVectors:
    """Vectors from `source`: a built-in one, or the path of a GloVe or word2vec text file."""
    if source not in BUILT_IN_VECTORS:
        if not Path(source).is_file():
            names = ", ".join(BUILT_IN_VECTORS)
            raise TextGraphError(f"vectors must be {names} or a file, not {source}.")
        return file_vectors(Path(source), vocabulary)
    if source == "minilm":
        return minilm_vectors()
    # Text that is mostly outside ASCII is not English. MiniLM would only spell it letter by letter.
    is_ascii = (
        source == "auto" and _share(vocabulary, [w.isascii() for w in vocabulary.words]) > 0.5
    )
    if is_ascii and coverage(minilm_vectors(), vocabulary) >= MIN_COVERAGE:
        return minilm_vectors()
    return corpus_vectors(train)


def coverage(vectors: WordVectors, vocabulary: Vocabulary) -> float:
    """The share of the training documents' words that have a vector."""
    return _share(vocabulary, [bool(rows) for rows in vectors.rows_of(vocabulary.words)])


@cache
def minilm_vectors() -> WordVectors:
    """The table that ships: see shipping/minilm.py."""
    return WordVectors.load(SHARED_VECTORS, "minilm", pieces=True)


def corpus_vectors(train: Corpus) -> WordVectors:
    """Positive PMI of nearby words in the training split, reduced by a randomised SVD.

    Chinese is taken by character: most of its words are rare, but their characters are not.
    """
    from sklearn.utils.extmath import randomized_svd

    parts = train.in_parts()
    vocabulary = Vocabulary.fit(parts, default_min_documents(parts))
    pmi = neighbour_pmi(vocabulary.encode(parts), len(vocabulary), window=10)[1:]
    left, strengths, _ = randomized_svd(
        pmi, min(CORPUS_WIDTH, pmi.shape[0]), n_oversamples=0, n_iter=3, random_state=0
    )
    table = left * np.sqrt(strengths)  # U √Σ
    table[np.diff(pmi.indptr) == 0] = 0
    return WordVectors.pack("corpus", vocabulary.words[1:], unit_rows(table), pieces=True)


def _share(vocabulary: Vocabulary, chosen: list[bool]) -> float:
    return float(np.average(chosen, weights=vocabulary.document_frequency))
