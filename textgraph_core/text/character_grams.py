"""The character n-grams of whole texts, across the ends of words and with the punctuation."""

from dataclasses import dataclass

import numpy as np

from textgraph_core.arrays import Ints, offsets_of
from textgraph_core.text.corpus import Corpus
from textgraph_core.text.spelling import SYLLABLE

LONGEST = 4  # letters. A character that is a whole syllable counts as two.
_SPACE, _MIXER = ord(" "), np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True)
class Grams:
    """The distinct n-grams of each document. Stored runs know them by these keys."""

    document: Ints
    key: Ints
    counts: Ints
    token: Ints  # the word that it first starts in, or else the next one, or else the last

    def select(self, which: Ints) -> "Grams":
        return Grams(*(column[which] for column in vars(self).values()))

    @staticmethod
    def of(corpus: Corpus) -> "Grams":
        codes, sizes, document, token = _characters(corpus)
        at, parts = np.flatnonzero(corpus.lengths[document] > 0), []
        key, size = np.zeros(len(at), np.uint64), np.zeros(len(at), np.int64)
        for more in range(LONGEST):
            fits = at + more < len(codes)
            at, key, size = at[fits], key[fits], size[fits] + sizes[at[fits] + more]
            fits = (size <= LONGEST) & (document[at + more] == document[at])
            at, key, size = at[fits], key[fits], size[fits]
            key = (key + codes[at + more]) * _MIXER
            parts.append((at, key))
        at, key = map(np.concatenate, zip(*parts, strict=True))
        in_document = key + document[at].astype(np.uint64)
        _, first, counts = np.unique(in_document, return_index=True, return_counts=True)
        return Grams(document[at[first]], key[first].view(np.int64), counts, token[at[first]])


def _characters(corpus: Corpus) -> tuple[Ints, Ints, Ints, Ints]:
    """Each character's code as normalised, its size, its document and its token."""
    edited = list(corpus.as_edited())
    lengths = np.array([len(text) for text, _ in edited], dtype=np.int64)
    whole = "".join(text for text, _ in edited).encode("utf-32-le", "replace")
    distinct, kind = np.unique(np.frombuffer(whole, np.uint32), return_inverse=True)
    letters = [corpus.splitter.normalise(chr(code))[0] for code in distinct.tolist()]
    codes = np.array([_SPACE if one.isspace() else ord(one) for one in letters], np.uint64)[kind]
    sizes = np.array([1 + bool(SYLLABLE.match(one)) for one in letters], np.int64)[kind]

    spans = np.array([span for _, of_text in edited for span in of_text], np.int64).reshape(-1, 2)
    starts, ends = (spans + offsets_of(lengths)[corpus.token_document, None]).T
    place, document = np.arange(len(codes)), np.repeat(np.arange(len(corpus)), lengths)
    token = np.searchsorted(ends, place, side="right")
    # A letter outside all tokens is part of a stop word.
    is_outside = place < np.r_[starts, len(codes)][token]
    codes[is_outside & np.array([one.isalnum() for one in letters], bool)[kind]] = _SPACE
    return codes, sizes, document, np.minimum(token, corpus.offsets[document + 1] - 1)
