"""GloVe and word2vec text files: a word and its numbers on each line."""

import gzip
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path

import numpy as np

from textgraph_core.arrays import Floats
from textgraph_core.errors import TextGraphError
from textgraph_core.features.vectors import WordVectors
from textgraph_core.text.tokens import USUAL, Splitter
from textgraph_core.text.vocabulary import Vocabulary

# Vector files list common words first. These are kept too, for words that training never saw.
SPARE_WORDS = 30_000


def file_vectors(path: Path, vocabulary: Vocabulary, splitter: Splitter = USUAL) -> WordVectors:
    known = set(vocabulary.words[1:])
    rows: dict[str, Floats] = {}
    for word, vector in _rows(path, path.name, known.__contains__, splitter):
        rows.setdefault(word, vector)
    if not known & rows.keys():
        raise TextGraphError("{name} has a vector for none of the training words.", name=path.name)
    return WordVectors.pack(path.name, list(rows), np.stack(list(rows.values())))


def check_vector_file(path: Path, name: str) -> None:
    """Refuse a file whose first lines are not word vectors."""
    if not list(islice(_rows(path, name, lambda _: True), 100)):
        raise TextGraphError("{name} holds no word vectors.", name=name)


def _rows(
    path: Path, name: str, is_wanted: Callable[[str], bool], splitter: Splitter = USUAL
) -> Iterator[tuple[str, Floats]]:
    width = 0
    opener = gzip.open if name.endswith(".gz") else open
    with opener(path, "rt", encoding="utf-8-sig", errors="replace") as lines:
        for number, line in enumerate(lines, start=1):
            form, _, numbers = line.rstrip().replace("\t", " ").partition(" ")
            word = splitter.normalise(form)
            is_header = number == 1 and form.isdigit() and numbers.isdigit()
            if is_header or not word or (number > SPARE_WORDS and not is_wanted(word)):
                continue
            values = numbers.split()
            width = width or len(values)
            if len(values) > width:  # a "word" with spaces in it, which no token can be
                continue
            try:
                yield word, np.asarray_chkfinite(values, dtype=np.float32).reshape(max(width, 1))
            except ValueError:
                raise TextGraphError(
                    "Line {number} of {name} is not a word followed by its numbers. Word vectors "
                    "must be in GloVe or word2vec text format.",
                    number=number,
                    name=name,
                ) from None
