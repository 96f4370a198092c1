"""Many tokenised documents as one flat array, with no padding."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from typing import Self

import numpy as np
from scipy import sparse

from textgraph_core.arrays import Ints, offsets_of, places_of_runs
from textgraph_core.text.numbered import Numbered, words_of
from textgraph_core.text.segmenting import Span
from textgraph_core.text.spelling import meaningful_parts
from textgraph_core.text.tokens import USUAL, Splitter


@dataclass(frozen=True, eq=False)
class Source:
    """The texts as they were written. Every corpus that is taken from them shares this."""

    texts: Sequence[str]
    offsets: Ints  # their tokens are numbered through: text t has offsets[t]:offsets[t + 1]
    splitter: Splitter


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
    def from_texts(texts: Iterable[str], splitter: Splitter = USUAL) -> "Corpus":
        texts = list(texts)
        words, tokens, offsets = words_of(texts, splitter)
        return Corpus(
            words,
            tokens,
            offsets,
            Source(texts, offsets, splitter),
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

    @property
    def splitter(self) -> Splitter:
        return self.source.splitter

    def split_by(self, splitter: Splitter) -> "Corpus":
        """The same documents as another model splits them."""
        if splitter == self.splitter:
            return self
        return Corpus.from_texts((text for text, _ in self.as_edited()), splitter)

    def places_as_written(self) -> Ints:
        """(T,) each token's number among all the tokens of its text."""
        return self.source_token - self.source.offsets[self.source_text][self.token_document]

    def as_edited(self) -> Iterator[tuple[str, list[Span]]]:
        """Each document's text with the removed words cut out, and its tokens' spans in that."""
        places = np.split(self.places_as_written(), self.offsets[1:-1])
        for text, kept in zip(self.texts, places, strict=False):
            spans = self.splitter.spans(text)
            yield (
                (text, spans) if len(kept) == len(spans) else _cut(text, spans, set(kept.tolist()))
            )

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

    def apart(self) -> Self:
        """With a source of just these documents, in which no two of them share a token."""
        offsets = offsets_of(np.diff(self.source.offsets)[self.source_text])
        return replace(
            self,
            source=Source(self.texts, offsets, self.splitter),
            source_text=np.arange(len(self)),
            source_token=offsets[self.token_document] + self.places_as_written(),
        )

    def chunks(self, tokens: int = 24_000) -> Iterator[Self]:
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
        parts = Numbered.of(map(meaningful_parts, self.words))
        return Corpus(
            *parts.joined(self.tokens, self.offsets),
            self.source,
            self.source_text,
            np.repeat(self.source_token, np.diff(parts.offsets)[self.tokens]),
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


def _cut(text: str, spans: list[Span], kept: set[int]) -> tuple[str, list[Span]]:
    """Without the tokens that are not `kept`, nor the space that follows each."""
    parts, shifted, at, lost = [], [], 0, 0
    for place, (start, end) in enumerate(spans):
        if place in kept:
            shifted.append((start - lost, end - lost))
        else:
            parts.append(text[at:start])
            at = end + text.startswith(" ", end)
            lost += at - start
    return "".join([*parts, text[at:]]), shifted
