"""The words and pieces that a model knows, and documents expressed in them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from itertools import chain

import numpy as np
from scipy import sparse

from textgraph_core.arrays import Flags, Floats, Ints, offsets_of
from textgraph_core.text.corpus import Corpus
from textgraph_core.text.spelling import pieces_of
from textgraph_core.text.token_vectors import TokenVectors

UNKNOWN = 0
# Above this many distinct words, those in a single document cost more time than they gain.
LARGE_VOCABULARY = 40_000
MOST_PIECES = 60_000


def default_min_documents(train: Corpus) -> int:
    return 2 if np.count_nonzero(np.bincount(train.tokens)) > LARGE_VOCABULARY else 1


@dataclass(frozen=True)
class Documents(Corpus):
    """A corpus as one model sees it. Unknown words keep their identity, and so their own nodes."""

    word_ids: Ints  # (W,) each word's place in the vocabulary, or UNKNOWN
    idf: Floats  # (W,)
    vectors: Floats  # (W, D), where D is 0 for a model that uses none
    spelling: sparse.csr_array | None = None  # (W, N) if the vocabulary has pieces
    token_vectors: TokenVectors | None = None  # an encoder's, in place of `vectors`

    @cached_property
    def is_readable(self) -> Flags:
        """(W,) whether the vocabulary has each word, or a piece of it."""
        if self.spelling is None:
            return self.word_ids != UNKNOWN
        return np.diff(self.spelling.indptr) > 0

    def known_counts(self, vocabulary_size: int) -> sparse.csr_array:
        """(M, N) counts with the vocabulary's columns, and so without unknown words."""
        if self.spelling is not None:
            return self.counts() @ self.spelling.sign()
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
    """N entries, counted on the training split alone: words, and then any pieces.

    Place 0 stands for every unknown word.
    """

    words: list[str]
    document_frequency: Ints  # (N,)
    documents: int
    pieces: list[str] = field(default_factory=list)
    piece_weight: float = 0.0  # of a piece that is as rare as its word, against that word

    @staticmethod
    def fit(train: Corpus, min_documents: int, unlabelled: Corpus | None = None) -> "Vocabulary":
        """`unlabelled` shares `train.words`; its words are admitted, but never counted."""
        frequency = train.document_frequency()
        seen = frequency if unlabelled is None else frequency + unlabelled.document_frequency()
        kept = sorted(np.flatnonzero(seen >= min_documents).tolist(), key=train.words.__getitem__)
        words = ["", *(train.words[place] for place in kept)]
        return Vocabulary(words, np.r_[0, frequency[kept]], len(train))

    def with_pieces(self, train: Corpus, weight: float) -> "Vocabulary":
        """And the commonest pieces of those that two training documents hold."""
        of_words = [pieces_of(word) for word in train.words]
        pieces = sorted(set(chain.from_iterable(of_words)))
        holds = _incidence(of_words, {piece: at for at, piece in enumerate(pieces)}, len(pieces))
        frequency = np.zeros(len(pieces), np.int64)
        for part in train.chunks(500_000):
            frequency += np.bincount((part.counts() @ holds).indices, minlength=len(pieces))
        commonest = np.argsort(-frequency, kind="stable")[:MOST_PIECES]
        kept = np.sort(commonest[frequency[commonest] >= 2])
        return replace(
            self,
            document_frequency=np.r_[self.document_frequency, frequency[kept]],
            pieces=[pieces[place] for place in kept],
            piece_weight=weight,
        )

    def __len__(self) -> int:
        return len(self.document_frequency)

    @cached_property
    def _ids(self) -> dict[str, int]:
        return {word: place for place, word in enumerate(self.words)}

    @cached_property
    def _piece_ids(self) -> dict[str, int]:
        return {piece: place for place, piece in enumerate(self.pieces, len(self.words))}

    @cached_property
    def idf(self) -> Floats:
        """(N,) smoothed inverse document frequency; highest for unknown words."""
        ratio = (1 + self.documents) / (1 + self.document_frequency)
        return (1 + np.log(ratio)).astype(np.float32)

    def lookup(self, words: Sequence[str]) -> Ints:
        return np.array([self._ids.get(word, UNKNOWN) for word in words], dtype=np.int64)

    def spell(self, words: Sequence[str]) -> sparse.csr_array:
        """(len(words), N) each word as a sum: of itself, if it is known, and of its known pieces.

        The word counts 1, and a piece `piece_weight` times its IDF over the word's.
        """
        ids = self.lookup(words)
        pieces = _incidence([pieces_of(word) for word in words], self._piece_ids, len(self))
        pieces.data = self.piece_weight * self.idf[pieces.indices]
        pieces.data /= np.repeat(self.idf[ids], np.diff(pieces.indptr))
        known = np.flatnonzero(ids)
        itself = (np.ones(len(known), np.float32), (known, ids[known]))
        return pieces + sparse.csr_array(itself, pieces.shape)

    def encode(self, corpus: Corpus, vectors: Floats | None = None) -> Documents:
        ids = self.lookup(corpus.words)
        if vectors is None:
            vectors = np.zeros((len(ids), 0), dtype=np.float32)
        plain = {field.name: vars(corpus)[field.name] for field in fields(Corpus)}
        spelling = self.spell(corpus.words) if self.pieces else None
        return Documents(
            **plain, word_ids=ids, idf=self.idf[ids], vectors=vectors, spelling=spelling
        )


def _incidence(rows: list[list[str]], places: dict[str, int], width: int) -> sparse.csr_array:
    """A 1 for each of a row's items that has a place."""
    columns = [[places[item] for item in row if item in places] for row in rows]
    starts = offsets_of(np.array([len(row) for row in columns], dtype=np.int64))
    flat = np.fromiter(chain.from_iterable(columns), np.int32)
    return sparse.csr_array((np.ones(len(flat), np.float32), flat, starts), (len(rows), width))
