"""A way of splitting text into words. Each run keeps its own."""

import hashlib
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from textgraph_core.text import segmenting, spelling
from textgraph_core.text.segmenting import Span
from textgraph_core.text.terms import Terms

# `by_segmenter` and `by_letters` for ASCII, where the standard library is several times faster.
_ASCII_TOKEN = re.compile(r"[A-Za-z0-9]+(?:'[tT](?![A-Za-z0-9]))?")
_TO_SPACES = {code: code if chr(code).isalnum() or chr(code) == "'" else 32 for code in range(128)}
_RULES = {
    "segmenter": segmenting.by_segmenter,
    "spaces": segmenting.by_spaces,
    "letters": segmenting.by_letters,
}


class Token(NamedTuple):
    word: str
    start: int
    end: int


@dataclass(frozen=True)
class Splitter:
    by: Literal["segmenter", "spaces", "letters"] = "segmenter"
    dotless_i: bool = False
    terms: tuple[str, ...] = ()  # the user's dictionary, normalised
    stop_words: tuple[str, ...] = ()  # likewise. They become no tokens at all.

    def normalise(self, form: str) -> str:
        """The word that a written form stands for."""
        if self.by == "letters":
            return unicodedata.normalize("NFKC", form).lower().replace("’", "'")
        return spelling.normalise(form, self.dotless_i)

    def tokenize(self, text: str) -> list[Token]:
        """Every word of `text`, with its character span."""
        return [Token(self.normalise(text[a:b]), a, b) for a, b in self.spans(text)]

    def written_forms(self, text: str) -> list[str]:
        """The tokens as written, without spans."""
        if self.is_plain and text.isascii():
            return _ASCII_TOKEN.findall(text)
        return [text[start:end] for start, end in self.spans(text)]

    def in_stretches(self, text: str) -> str:
        """`text` with spaces between its tokens, but at an apostrophe. The splitter `is_plain`."""
        return text.translate(_TO_SPACES) if text.isascii() else " ".join(self.written_forms(text))

    def words_in(self, stretch: str) -> Iterator[str]:
        """`stretch` is what `in_stretches` leaves between two spaces."""
        is_whole = stretch.isalnum() or not stretch.isascii()
        return map(self.normalise, [stretch] if is_whole else _ASCII_TOKEN.findall(stretch))

    def spans(self, text: str) -> list[Span]:
        if self.is_plain and text.isascii():
            return [match.span() for match in _ASCII_TOKEN.finditer(text)]
        spans = self._around_terms(text) if self.terms else _RULES[self.by](text)
        if stopped := self._stopped:
            return [(a, b) for a, b in spans if self.normalise(text[a:b]) not in stopped]
        return list(spans)

    @cached_property
    def fingerprint(self) -> str:
        """For the keys of caches."""
        return hashlib.sha256(repr(self).encode()).hexdigest()

    def _around_terms(self, text: str) -> Iterator[Span]:
        at, rule = 0, _RULES[self.by]
        for start, end in self._terms.spans(text):
            yield from ((at + a, at + b) for a, b in rule(text[at:start]))
            yield start, end
            at = end
        yield from ((at + a, at + b) for a, b in rule(text[at:]))

    @cached_property
    def is_plain(self) -> bool:
        return not (self.by == "spaces" or self.terms or self.stop_words)

    @cached_property
    def _terms(self) -> Terms:
        return Terms(self.terms, self.normalise)

    @cached_property
    def _stopped(self) -> frozenset[str]:
        return frozenset(self.stop_words)


# For text that no run is reading.
USUAL = Splitter()
tokenize, written_forms = USUAL.tokenize, USUAL.written_forms
