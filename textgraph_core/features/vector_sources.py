"""The sources of word vectors, and the default choice between them."""

from functools import cache
from pathlib import Path

import numpy as np

from textgraph_core.data.downloading import Progress
from textgraph_core.errors import TextGraphError
from textgraph_core.features import BUILT_IN_VECTORS
from textgraph_core.features.multilingual import compact_vectors, multilingual_vectors
from textgraph_core.features.vector_files import file_vectors
from textgraph_core.features.vectors import WordVectors
from textgraph_core.paths import SHARED_VECTORS
from textgraph_core.text.corpus import Corpus
from textgraph_core.text.statistics import neighbour_pmi, unit_rows
from textgraph_core.text.vocabulary import Vocabulary, default_min_documents

CORPUS_WIDTH = 128
MIN_COVERAGE = 0.9
# The share of a text's letters that stand in words which MiniLM has whole. It is 0.7 to 0.9 in
# English, 0.57 in stemmed English, 0.37 in French, and under 0.3 in German or Spanish.
ENGLISH_SHARE = 0.48


def choose_vectors(
    source: str, train: Corpus, vocabulary: Vocabulary, progress: Progress = lambda _: None
) -> WordVectors:
    """Vectors from `source`: a built-in one, or the path of a GloVe or word2vec text file."""
    if source not in BUILT_IN_VECTORS:
        if not Path(source).is_file():
            names = ", ".join(BUILT_IN_VECTORS)
            raise TextGraphError(
                "vectors must be {names} or a file, not {source}.", names=names, source=source
            )
        return file_vectors(Path(source), vocabulary, train.splitter)
    if source == "multilingual":
        return multilingual_vectors(train, progress)
    if source == "minilm" or (source == "auto" and is_english(train)):
        return minilm_vectors()
    if source != "corpus":
        compact = compact_vectors(train)
        if source == "compact" or coverage(compact, vocabulary) >= MIN_COVERAGE:
            return compact
    return corpus_vectors(train)


def is_english(corpus: Corpus) -> bool:
    """Whether MiniLM knows most of its words whole. It can spell German too, but to no use."""
    known = _english_words()
    letters = np.bincount(corpus.tokens, minlength=len(corpus.words))
    letters *= np.array([0 if word.isdigit() else len(word) for word in corpus.words], dtype=int)
    in_known = letters[[word in known for word in corpus.words]].sum()
    return bool(in_known >= ENGLISH_SHARE * letters.sum())


@cache
def _english_words() -> frozenset[str]:
    return frozenset(entry for entry in minilm_vectors().entries if entry.isascii())


def coverage(vectors: WordVectors, vocabulary: Vocabulary) -> float:
    """The share of the training documents' words that have a vector."""
    covered = np.isin(np.arange(len(vocabulary.words)), vectors.rows_of(vocabulary.words)[0])
    return float(np.average(covered, weights=vocabulary.document_frequency[: len(covered)]))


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
