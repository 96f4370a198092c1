"""Split text in any script into words. Nothing is dropped as a stop word."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

import regex
import rjieba

# Thai, Lao, Khmer and Burmese have neither spaces nor a segmenter here: each letter is a token.
_UNSPACED = r"\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_LETTER = rf"[[\p{{L}}\p{{N}}]--[\p{{Han}}\p{{Hiragana}}\p{{Katakana}}{_UNSPACED}]]"
_TOKEN = regex.compile(
    rf"""
      {_LETTER} [{_LETTER}\p{{M}}\u200c\u200d]*
      (?: ['’][tT] (?!{_LETTER}) )?  # "isn't" stays whole
    | (?P<han> \p{{Han}}+ )
    | \p{{Hiragana}} [\p{{Hiragana}}\p{{M}}]*
    | \p{{Katakana}} [\p{{Katakana}}\p{{M}}ーｰﾞﾟ]*
    | (?= [{_UNSPACED}] | (?![©®])\p{{Extended_Pictographic}} ) \X
    """,
    regex.VERBOSE | regex.VERSION1,
)
# The same rule for ASCII, where the standard library is several times faster.
_ASCII_TOKEN = re.compile(r"[A-Za-z0-9]+(?:'[tT](?![A-Za-z0-9]))?")
_HAN = regex.compile(r"\p{Han}")


class Token(NamedTuple):
    word: str
    start: int
    end: int


def normalise(form: str) -> str:
    """The word that a written form stands for: "Ｉsn’t" is "isn't"."""
    return unicodedata.normalize("NFKC", form).lower().replace("’", "'")


def tokenize(text: str) -> list[Token]:
    """Every word of `text`, with its character span."""
    return [Token(normalise(text[start:end]), start, end) for start, end in _spans(text)]


def written_forms(text: str) -> list[str]:
    """The tokens as written, without spans: the fast path for whole corpora."""
    if text.isascii():
        return _ASCII_TOKEN.findall(text)
    return [text[start:end] for start, end in _spans(text)]


def has_words(text: str) -> bool:
    return _TOKEN.search(text) is not None


def meaningful_parts(word: str) -> list[str]:
    """A Chinese word's characters, each of which has a meaning. Any other word stays whole."""
    return list(word) if _HAN.match(word) else [word]


def _spans(text: str) -> Iterator[tuple[int, int]]:
    for match in _TOKEN.finditer(text):
        if match.lastgroup == "han":
            at = match.start()
            yield from ((at + start, at + end) for _, start, end in rjieba.tokenize(match[0]))
        else:
            yield match.span()
