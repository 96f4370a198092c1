"""A user's dictionary and stop list, and the way of splitting text that a training gets."""

import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from textgraph_core.data.formats.decoding import decode
from textgraph_core.errors import TextGraphError
from textgraph_core.text.segmenting import has_words
from textgraph_core.text.spelling import has_dotless_i
from textgraph_core.text.tokens import Splitter

_BETWEEN_ENTRIES = re.compile(r"[\n,，;；、~]")
# Dictionaries such as jieba's add a count, a tag, or both. "Windows 11" is a term, though.
_COUNT_AND_TAG = re.compile(r"\t.*| +\d+ +[a-z]{1,4}$|(?<=[^\x00-\u2e7f]) +(\d+|[a-z]{1,4})$")


def splitter_for(
    texts: Iterable[str], segmented: bool, dictionary: str, stop_words: str
) -> Splitter:
    """`texts` are the training split's. The last two are the paths of files, or empty."""
    plain = Splitter("spaces" if segmented else "segmenter", has_dotless_i(texts))
    terms = {plain.normalise(_COUNT_AND_TAG.sub("", entry)) for entry in entries_of(dictionary)}
    stopped = {plain.normalise(word) for entry in entries_of(stop_words) for word in entry.split()}
    return replace(plain, terms=tuple(sorted(terms)), stop_words=tuple(sorted(stopped)))


def entries_of(path: str | Path, name: str = "") -> list[str]:
    if not path:
        return []
    file = Path(path).expanduser()
    if not file.is_file():
        raise TextGraphError(
            "There is no file {path}. A word list has one entry on each line.", path=path
        )
    text, _ = decode(file.read_bytes(), name or file.name)
    entries = (entry.strip().strip('"').strip() for entry in _BETWEEN_ENTRIES.split(text))
    if found := list(filter(has_words, entries)):
        return found
    raise TextGraphError(
        "{name} holds no words. Put one entry on each line.", name=name or file.name
    )
