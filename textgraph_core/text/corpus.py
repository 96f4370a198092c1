"""Many tokenised documents as one flat array, with no padding."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from itertools import chain, count
from typing import Self

import numpy as np
from scipy import sparse

from textgraph_core.arrays import Ints, offsets_of
from textgraph_core.text.tokens import meaningful_parts, normalise, written_forms


@dataclass(frozen=True)
class Corpus:
    """M documents with T tokens in all, drawn from W distinct words."""

    words: list[str]  # (W,)
    tokens: Ints  # (T,) places in `words`
    offsets: Ints  # (M + 1,) document m is tokens[offsets[m]:offsets[m + 1]]

    @staticmethod
    def from_texts(texts: Iterable[str]) -> "Corpus":
        form_ids: defaultdict[str, int] = defaultdict(count().__next__)
        tokens: list[int] = []
        offsets = [0]
        for text in texts:
            tokens.extend(map(form_ids.__getitem__, written_forms(text)))
            offsets.append(len(tokens))
        # Normalising is slow, so it runs once per distinct form.
        word_ids: defaultdict[str, int] = defaultdict(count().__next__)
        word_of_form = np.array([word_ids[normalise(form)] for form in form_ids], dtype=np.int32)
        return Corpus(list(word_ids), word_of_form[np.array(tokens, np.int32)], np.array(offsets))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @property
    def lengths(self) -> Ints:
        return np.diff(self.offsets)

    @cached_property
    def token_document(self) -> Ints:
        """(T,) the document that each token is in."""
        return np.repeat(np.arange(len(self)), self.lengths)

    def take(self, rows: Ints) -> Self:
        """Some of the documents, in the given order. `words` is shared, not narrowed."""
        lengths = self.lengths[rows]
        offsets = offsets_of(lengths)
        places = np.arange(offsets[-1]) + np.repeat(self.offsets[rows] - offsets[:-1], lengths)
        return replace(self, tokens=self.tokens[places], offsets=offsets)

    def followed_by(self, other: Self) -> Self:
        """These documents, then those of `other`, which shares `words`."""
        offsets = offsets_of(np.r_[self.lengths, other.lengths])
        return replace(self, tokens=np.r_[self.tokens, other.tokens], offsets=offsets)

    def chunks(self, tokens: int = 8_000) -> Iterator[Self]:
        """All documents in order, in runs of about `tokens` tokens. No document is cut."""
        chunk = (self.offsets[:-1] + np.arange(len(self))) // tokens
        return map(self.take, np.split(np.arange(len(self)), np.flatnonzero(np.diff(chunk)) + 1))

    def without(self, words: Collection[str]) -> Self:
        """The documents as if `words` had never been written."""
        kept = np.array([word not in words for word in self.words], dtype=bool)[self.tokens]
        return replace(self, tokens=self.tokens[kept], offsets=offsets_of(kept)[self.offsets])

    def variants(self, removals: Iterable[Collection[str]]) -> Self:
        """These documents once for each of `removals`, without its words."""
        return reduce(type(self).followed_by, map(self.without, removals))

    def in_parts(self) -> "Corpus":
        """The same documents, with each word replaced by its `meaningful_parts`."""
        part_ids: defaultdict[str, int] = defaultdict(count().__next__)
        parts = [[part_ids[part] for part in meaningful_parts(word)] for word in self.words]
        lengths = np.array([len(of_word) for of_word in parts], dtype=np.int64)
        # As a corpus with one document for each word, which `take` can then repeat and join.
        words = Corpus(list(part_ids), np.fromiter(chain(*parts), np.int32), offsets_of(lengths))
        joined = words.take(self.tokens)
        return replace(joined, offsets=joined.offsets[self.offsets])

    def counts(self) -> sparse.csr_array:
        """(M, W) how often each word occurs in each document."""
        ones = np.ones(len(self.tokens), dtype=np.float32)
        shape = (len(self), len(self.words))
        matrix = sparse.csr_array((ones, self.tokens, self.offsets), shape=shape, copy=True)
        matrix.sum_duplicates()
        return matrix

    def document_frequency(self) -> Ints:
        """(W,) how many documents hold each word."""
        return np.bincount(self.counts().indices, minlength=len(self.words))
