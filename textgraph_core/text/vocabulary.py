"""The words that a model knows, and documents expressed in them."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np
from scipy import sparse

from textgraph_core.arrays import Floats, Ints
from textgraph_core.text.corpus import Corpus

UNKNOWN = 0
# Above this many distinct words, those in a single document cost more time than they gain.
LARGE_VOCABULARY = 40_000


def default_min_documents(train: Corpus) -> int:
    return 2 if np.count_nonzero(np.bincount(train.tokens)) > LARGE_VOCABULARY else 1


@dataclass(frozen=True)
class Documents(Corpus):
    """A corpus as one model sees it. Unknown words keep their identity, and so their own nodes."""

    word_ids: Ints  # (W,) each word's place in the vocabulary, or UNKNOWN
    idf: Floats  # (W,)
    vectors: Floats  # (W, D), where D is 0 for a model that uses none
    # A row of D for each of the source's tokens. Nodes then start from these, not from `vectors`.
    token_vectors: Floats | None = None

    def known_counts(self, vocabulary_size: int) -> sparse.csr_array:
        """(M, N) word counts, with the vocabulary's columns and without unknown words."""
        counts = self.counts().tocoo()
        ids = self.word_ids[counts.col]
        known = ids != UNKNOWN
        entries = (counts.data[known], (counts.row[known], ids[known]))
        return sparse.csr_array(entries, shape=(len(self), vocabulary_size))

    def by_vocabulary(self, values: Floats, vocabulary_size: int) -> Floats:
        """`values`, which has a row for each of `words`, in the vocabulary's order."""
        arranged = np.zeros((vocabulary_size, *values.shape[1:]), dtype=values.dtype)
        arranged[self.word_ids] = values
        arranged[UNKNOWN] = 0
        return arranged


@dataclass(frozen=True)
class Vocabulary:
    """N words, counted on the training split alone. Place 0 stands for every unknown word."""

    words: list[str]  # (N,)
    document_frequency: Ints  # (N,)
    documents: int

    @staticmethod
    def fit(train: Corpus, min_documents: int, unlabelled: Corpus | None = None) -> "Vocabulary":
        """`unlabelled` shares `train.words`; its words are admitted, but never counted."""
        frequency = train.document_frequency()
        seen = frequency if unlabelled is None else frequency + unlabelled.document_frequency()
        kept = sorted(np.flatnonzero(seen >= min_documents).tolist(), key=train.words.__getitem__)
        words = ["", *(train.words[place] for place in kept)]
        return Vocabulary(words, np.r_[0, frequency[kept]], len(train))

    def __len__(self) -> int:
        return len(self.words)

    @cached_property
    def _ids(self) -> dict[str, int]:
        return {word: place for place, word in enumerate(self.words)}

    @cached_property
    def idf(self) -> Floats:
        """(N,) smoothed inverse document frequency; highest for unknown words."""
        ratio = (1 + self.documents) / (1 + self.document_frequency)
        return (1 + np.log(ratio)).astype(np.float32)

    def lookup(self, words: Sequence[str]) -> Ints:
        return np.array([self._ids.get(word, UNKNOWN) for word in words], dtype=np.int64)

    def encode(self, corpus: Corpus, vectors: Floats | None = None) -> Documents:
        ids = self.lookup(corpus.words)
        if vectors is None:
            vectors = np.zeros((len(ids), 0), dtype=np.float32)
        plain = {field.name: vars(corpus)[field.name] for field in fields(Corpus)}
        return Documents(**plain, word_ids=ids, idf=self.idf[ids], vectors=vectors)
