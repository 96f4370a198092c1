"""Many tokenised documents as one flat array, with no padding."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from itertools import chain, count
from typing import Self

import numpy as np
from scipy import sparse

from textgraph_core.arrays import Ints, offsets_of, places_of_runs
from textgraph_core.text.tokens import meaningful_parts, normalise, tokenize, written_forms


@dataclass(frozen=True, eq=False)
class Source:
    """The texts as they were written. Every corpus that is taken from them shares this."""

    texts: Sequence[str]
    offsets: Ints  # their tokens are numbered through: text t has offsets[t]:offsets[t + 1]


@dataclass(frozen=True)
class Corpus:
    """M documents with T tokens in all, drawn from W distinct words."""

    words: list[str]  # (W,)
    tokens: Ints  # (T,) places in `words`
    offsets: Ints  # (M + 1,) document m is tokens[offsets[m]:offsets[m + 1]]
    source: Source
    source_text: Ints  # (M,) which of the source's texts each document is
    source_token: Ints  # (T,) which of the source's tokens each token is

    @staticmethod
    def from_texts(texts: Iterable[str]) -> "Corpus":
        texts = list(texts)
        form_ids: defaultdict[str, int] = defaultdict(count().__next__)
        tokens: list[int] = []
        offsets = [0]
        for text in texts:
            tokens.extend(map(form_ids.__getitem__, written_forms(text)))
            offsets.append(len(tokens))
        # Normalising is slow, so it runs once per distinct form.
        word_ids: defaultdict[str, int] = defaultdict(count().__next__)
        word_of_form = np.array([word_ids[normalise(form)] for form in form_ids], dtype=np.int32)
        source = Source(texts, np.array(offsets))
        return Corpus(
            list(word_ids),
            word_of_form[np.array(tokens, np.int32)],
            source.offsets,
            source,
            source_text=np.arange(len(texts)),
            source_token=np.arange(len(tokens), dtype=np.int32),
        )

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @property
    def lengths(self) -> Ints:
        return np.diff(self.offsets)

    @cached_property
    def token_document(self) -> Ints:
        """(T,) the document that each token is in."""
        return np.repeat(np.arange(len(self)), self.lengths)

    @property
    def texts(self) -> list[str]:
        """(M,) each document as it was written, with any words that `without` has removed."""
        return [self.source.texts[text] for text in self.source_text.tolist()]

    def places_as_written(self) -> Ints:
        """(T,) each token's number among all the tokens of its text."""
        return self.source_token - self.source.offsets[self.source_text][self.token_document]

    def spans(self) -> Ints:
        """(T, 2) where each token starts and ends among the characters of its text."""
        written = [tokenize(text) for text in self.texts]
        places = zip(self.token_document.tolist(), self.places_as_written().tolist(), strict=True)
        tokens = (written[document][place] for document, place in places)
        return np.array([(token.start, token.end) for token in tokens], np.int64).reshape(-1, 2)

    def take(self, rows: Ints) -> Self:
        """Some of the documents, in the given order. `words` is shared, not narrowed."""
        places = places_of_runs(self.offsets, rows)
        return replace(
            self,
            tokens=self.tokens[places],
            offsets=offsets_of(self.lengths[rows]),
            source_text=self.source_text[rows],
            source_token=self.source_token[places],
        )

    def followed_by(self, other: Self) -> Self:
        """These documents, then those of `other`, which shares `words` and `source`."""
        return replace(
            self,
            tokens=np.r_[self.tokens, other.tokens],
            offsets=offsets_of(np.r_[self.lengths, other.lengths]),
            source_text=np.r_[self.source_text, other.source_text],
            source_token=np.r_[self.source_token, other.source_token],
        )

    def chunks(self, tokens: int = 8_000) -> Iterator[Self]:
        """All documents in order, in runs of about `tokens` tokens. No document is cut."""
        chunk = (self.offsets[:-1] + np.arange(len(self))) // tokens
        return map(self.take, np.split(np.arange(len(self)), np.flatnonzero(np.diff(chunk)) + 1))

    def without(self, words: Collection[str]) -> Self:
        """The documents as if `words` had never been written."""
        kept = np.array([word not in words for word in self.words], dtype=bool)[self.tokens]
        return replace(
            self,
            tokens=self.tokens[kept],
            offsets=offsets_of(kept)[self.offsets],
            source_token=self.source_token[kept],
        )

    def variants(self, removals: Iterable[Collection[str]]) -> Self:
        """These documents once for each of `removals`, without its words."""
        return reduce(type(self).followed_by, map(self.without, removals))

    def in_parts(self) -> "Corpus":
        """The same documents, with each word replaced by its `meaningful_parts`."""
        part_ids: defaultdict[str, int] = defaultdict(count().__next__)
        parts = [[part_ids[part] for part in meaningful_parts(word)] for word in self.words]
        lengths = np.array([len(of_word) for of_word in parts], dtype=np.int64)
        return Corpus(
            list(part_ids),
            np.fromiter(chain(*parts), np.int32)[places_of_runs(offsets_of(lengths), self.tokens)],
            offsets_of(lengths[self.tokens])[self.offsets],
            self.source,
            self.source_text,
            np.repeat(self.source_token, lengths[self.tokens]),
        )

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
