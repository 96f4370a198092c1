"""Finding the terms of a user's dictionary in a text, so that no segmenter splits them."""

from collections.abc import Callable, Iterable, Iterator

import regex

from textgraph_core.text.segmenting import LETTER, Span

# Between two such letters a word goes on. Korean's particles follow a term with no space.
_INSIDE_WORD = regex.compile(
    rf"(?<=[{LETTER}\p{{M}}])[[{LETTER}--\p{{Hangul}}]]|\p{{M}}", regex.VERSION1
)


class Terms:
    def __init__(self, terms: Iterable[str], normalise: Callable[[str], str]) -> None:
        self.normalise, self.terms = normalise, set(terms)
        self.beginnings = {term[:end] for term in self.terms for end in range(1, len(term) + 1)}
        self._letters: dict[str, str] = {}

    def spans(self, text: str) -> Iterator[Span]:
        """From left to right, and at each place the longest."""
        for letter in set(text).difference(self._letters):
            self._letters[letter] = "_" if letter.isspace() else self.normalise(letter)
        letters, start = [self._letters[letter] for letter in text], 0
        while start < len(text):
            end = self._end(text, letters, start) if letters[start] in self.beginnings else 0
            if end:
                yield start, end
            start = end or start + 1

    def _end(self, text: str, letters: list[str], start: int) -> int:
        """Of the longest term that starts here, or 0."""
        if _INSIDE_WORD.match(text, start):
            return 0
        read, longest = "", 0
        for end in range(start + 1, len(text) + 1):
            read += letters[end - 1]
            if read not in self.beginnings:
                break
            if read in self.terms and not _INSIDE_WORD.match(text, end):
                longest = end
        return longest
