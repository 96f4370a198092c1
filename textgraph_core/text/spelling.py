"""From a written form to the word that it stands for, and from a word to its pieces."""

import unicodedata
from collections.abc import Iterable
from itertools import islice

import regex

# Optional signs: soft hyphens, Arabic and Hebrew vowel marks, Arabic's tatweel, Russian's stress.
_OPTIONAL = regex.compile(
    r"[\xad\u0640\u064b-\u0652\u0670[\p{Hebrew}&&\p{Mn}]]|(?<=\p{Cyrillic})\u0301|(?<=i)\u0307",
    regex.VERSION1,
)
# NFKC would take Thai's and Lao's vowel am apart, and join Korean's ㅋㅠ into a syllable.
_NORMALISED = regex.compile(r"[^\u0e33\u0eb3\u3131-\u318e]+")
_HAN = regex.compile(r"\p{Han}")
SYLLABLE = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}]")
# The lengths of a piece: where a character is a whole syllable, and where it is a letter.
IN_SYLLABLES, IN_LETTERS = (1, 2), (2, 3, 4)
LONGEST_SPELLED = 40  # characters. Beyond that it is an address or a code, not a word.
TURKISH_SHARE = 0.01  # of all characters. In Turkish, about 4 % are ı.


def normalise(form: str, dotless_i: bool = False) -> str:
    """The word that a written form stands for: "Ｉsn’t" is "isn't", and "İzmir" is "izmir".

    With `dotless_i`, I is the capital of ı, as in Turkish.
    """
    if not form.isascii():
        form = _NORMALISED.sub(lambda run: unicodedata.normalize("NFKC", run[0]), form)
    word = (form.replace("I", "ı") if dotless_i else form).lower()
    if not word.isascii():
        word = _OPTIONAL.sub("", word).replace("’", "'") or word
    return "_".join(word.split()) or word  # only a user's own term can hold a space


def has_dotless_i(texts: Iterable[str]) -> bool:
    sample = "".join(text[:500] for text in islice(texts, 20_000))
    return sample.count("ı") > TURKISH_SHARE * len(sample)


def meaningful_parts(word: str) -> list[str]:
    """A Chinese word's characters, each of which has a meaning. Any other word stays whole."""
    return list(word) if _HAN.match(word) else [word]


def pieces_of(word: str) -> list[str]:
    """Its character n-grams, with < and > for its ends: 영화가 has 영화, 화가, 가> and more.

    Stored runs know their pieces by this rule, so it cannot change.
    """
    marked = f"<{word[:LONGEST_SPELLED]}>"
    lengths = IN_SYLLABLES if SYLLABLE.search(word) else IN_LETTERS
    grams = (marked[at : at + n] for n in lengths for at in range(len(marked) - n + 1))
    return [gram for gram in dict.fromkeys(grams) if gram not in "<>"]
