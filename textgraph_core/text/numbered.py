"""Lists of strings as one flat array of numbers, so that each distinct string is handled once."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import count
from typing import NamedTuple

import numpy as np
from scipy import sparse

from textgraph_core.arrays import Ints
from textgraph_core.text.tokens import Splitter

# From this many characters, Arrow wins back the time that loading and calling it takes.
MUCH_TEXT = 200_000


class Numbered(NamedTuple):
    distinct: list[str]  # in order of first occurrence
    numbers: Ints  # places in `distinct`
    offsets: Ints  # list m is numbers[offsets[m]:offsets[m + 1]]

    @staticmethod
    def of(lists: Iterable[Iterable[str]]) -> "Numbered":
        places: defaultdict[str, int] = defaultdict(count().__next__)
        numbers: list[int] = []
        offsets = [0]
        for strings in lists:
            numbers.extend(map(places.__getitem__, strings))
            offsets.append(len(numbers))
        return Numbered(list(places), np.array(numbers, np.int32), np.array(offsets))

    def joined(self, which: Ints, offsets: Ints) -> "Numbered":
        """New lists, of which the m-th is the lists which[offsets[m]:offsets[m + 1]] end to end."""
        rows = (np.zeros(len(self.numbers), np.int8), self.numbers, self.offsets.astype(np.int32))
        taken = sparse.csr_array(rows, (len(self.offsets) - 1, len(self.distinct)))[which]
        return Numbered(self.distinct, taken.indices, taken.indptr[offsets].astype(np.int64))


def words_of(texts: Sequence[str], splitter: Splitter) -> Numbered:
    """Each text's words."""
    if not splitter.is_plain or sum(map(len, texts)) < MUCH_TEXT:
        forms = Numbered.of(map(splitter.written_forms, texts))
        words = Numbered.of([map(splitter.normalise, forms.distinct)])
        return Numbered(words.distinct, words.numbers[forms.numbers], forms.offsets)
    stretches = _between_spaces(list(map(splitter.in_stretches, texts)))
    words = Numbered.of(map(splitter.words_in, stretches.distinct))
    return words.joined(stretches.numbers, stretches.offsets)


def _between_spaces(texts: list[str]) -> Numbered:
    """As `Numbered.of(map(str.split, texts))`, with no Python object for each token."""
    import pyarrow as pa
    from pyarrow import compute

    lists = compute.ascii_split_whitespace(pa.array(texts, pa.large_string()))
    coded = lists.values.dictionary_encode()
    offsets = lists.offsets.to_numpy().astype(np.int64)
    return Numbered(coded.dictionary.to_pylist(), coded.indices.to_numpy(), offsets)
