"""Where the words of a text start and end, in any script."""

from collections.abc import Iterator
from itertools import accumulate, pairwise

import regex

Span = tuple[int, int]
_FLAGS = regex.VERBOSE | regex.VERSION1
_SOUTHEAST_ASIAN = r"\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_KANA = r"\p{Hiragana}\p{Katakana}"
_ANY_LETTER = r"[\p{L}\p{N}]"
# A letter of a script that puts spaces between its words.
LETTER = rf"[{_ANY_LETTER}--[\p{{Han}}{_KANA}{_SOUTHEAST_ASIAN}]]"
_JOINING = r"\p{M}\u200c\u200d"
_EMOJI = r"(?= (?![©®]) \p{Extended_Pictographic} ) \X"

_WORD_OR_RUN = regex.compile(
    rf"""
      {LETTER} [{LETTER}{_JOINING}\xad]*
      (?: ['’][tT] (?!{LETTER}) )?  # "isn't" stays whole
    | (?P<han> \p{{Han}}+ (?![\p{{Han}}{_KANA}]) )
    | (?P<run> [\p{{Han}}{_KANA}] [\p{{Han}}{_KANA}\p{{M}}ーｰﾞﾟ]*
      | [[{_SOUTHEAST_ASIAN}]&&{_ANY_LETTER}] [[{_SOUTHEAST_ASIAN}]&&[{_ANY_LETTER}\p{{M}}]]* )
    | {_EMOJI}
    """,
    _FLAGS,
)
_HAN_OR_NOT = regex.compile(r"(?P<han>\p{Han}+)|\P{Han}+")
_HAN_LETTER, _KANA_LETTER = regex.compile(r"\p{Han}"), regex.compile(f"[{_KANA}]")
# ICU has no Japanese grammar, and would cut おいしかった before and after its っ.
_IN_SYLLABLE = regex.compile(r"[っんゃゅょー]|(?<=っ)\p{Hiragana}")
KANJI_PER_KANA = 8  # with more, the text is Chinese that quotes a little Japanese

_BETWEEN_SPACES = regex.compile(
    rf"{_ANY_LETTER} (?: [{_JOINING}\xad] | [-_'’]? {_ANY_LETTER} )* | {_EMOJI}", _FLAGS
)
_BY_LETTERS = regex.compile(
    rf"""
      {LETTER} [{LETTER}{_JOINING}]* (?: ['’][tT] (?!{LETTER}) )?
    | (?P<han> \p{{Han}}+ )
    | \p{{Hiragana}} [\p{{Hiragana}}\p{{M}}]*
    | \p{{Katakana}} [\p{{Katakana}}\p{{M}}ーｰﾞﾟ]*
    | (?= [{_SOUTHEAST_ASIAN}] ) \X
    | {_EMOJI}
    """,
    _FLAGS,
)


def by_segmenter(text: str) -> Iterator[Span]:
    """jieba splits Chinese. ICU splits Japanese, Thai, Lao, Khmer and Burmese."""
    kana = len(_KANA_LETTER.findall(text))
    is_japanese = kana and KANJI_PER_KANA * kana >= len(_HAN_LETTER.findall(text))
    for match in _WORD_OR_RUN.finditer(text):
        if match.lastgroup is None:
            yield match.span()
        elif is_japanese:
            yield from _icu(match)
        else:
            for part in _HAN_OR_NOT.finditer(text, *match.span()):
                yield from _jieba(part) if part.lastgroup else _icu(part)


def by_spaces(text: str) -> Iterator[Span]:
    """For text that is already segmented. Punctuation is still no word."""
    return (match.span() for match in _BETWEEN_SPACES.finditer(text))


def by_letters(text: str) -> Iterator[Span]:
    """For runs of formats 1 to 3, whose weights know Thai letters and runs of kana as words."""
    for match in _BY_LETTERS.finditer(text):
        yield from _jieba(match) if match.lastgroup else [match.span()]


def has_words(text: str) -> bool:
    return _WORD_OR_RUN.search(text) is not None


def _jieba(run: regex.Match[str]) -> Iterator[Span]:
    import rjieba  # which reads its dictionary

    at = run.start()
    return ((at + start, at + end) for _, start, end in rjieba.tokenize(run[0]))


def _icu(run: regex.Match[str]) -> Iterator[Span]:
    from icu4py.breakers import WordBreaker

    # ICU's own offsets count UTF-16 units, in which a rare kanji takes two.
    ends = accumulate(map(len, WordBreaker(run[0], "")), initial=run.start())
    return pairwise(at for at in ends if at in run.span() or not _IN_SYLLABLE.match(run.string, at))
