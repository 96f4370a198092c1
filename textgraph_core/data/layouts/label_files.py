"""A file for each label, a text in each row: pos.txt and neg.txt, or train.pos and so on."""

import re
from pathlib import PurePosixPath

import pandas as pd

from textgraph_core.data.assembling import texts_of
from textgraph_core.data.columns import choose_columns
from textgraph_core.data.layouts.folder import TABLES, Folder
from textgraph_core.data.splits import SPLIT_NAMES, split_in_name
from textgraph_core.data.table import ReadOptions, Table, stack
from textgraph_core.errors import AmbiguousError
from textgraph_core.translation import Phrase

MOST_FILES = 200


def read(folder: Folder) -> Table | None:
    paths = folder.paths
    labels = _labels(paths) if len(paths) <= MOST_FILES else []
    # Files that differ only by a number are pieces of one table, or single documents.
    if not all(re.search(r"[^\W\d]", label) for label in labels):
        return None
    if len({re.sub(r"\d", "", label) for label in labels}) < 2:
        return None
    parts = {}
    for path, label in zip(paths, labels, strict=True):
        if (texts := _unlabelled_texts(folder, path)) is None:
            return None
        parts[str(path)] = Table(pd.DataFrame({"text": texts[0], "label": label}), skipped=texts[1])
    splits = {name: split_in_name(name) or "train" for name in parts}
    return folder.described(stack(parts, splits), Phrase("one file per label"), paths)


def _labels(paths: list[PurePosixPath]) -> list[str]:
    """What is left of each name without its split, and without what all names share."""
    words = [re.split(r"[._/ -]", str(path)) for path in paths]
    shared = set.intersection(*map(set, words)) | {
        path.suffix[1:] for path in paths if path.suffix in (".txt", *TABLES)
    }
    return [
        " ".join(word for word in name if word not in shared and word.lower() not in SPLIT_NAMES)
        for name in words
    ]


def _unlabelled_texts(
    folder: Folder, path: PurePosixPath
) -> tuple[pd.Series, list[tuple[str, str, str]]] | None:
    """The file's texts and skipped rows; None if it has labels of its own, or holds one text."""
    table = folder.table(path)
    try:
        columns = choose_columns(table.cells, folder.options)
    except AmbiguousError:
        return None
    if columns.label or len(table.cells) < 2:
        return None
    if path.suffix.lower() not in TABLES:
        options = ReadOptions(folder.options.encoding, delimiter="", header=False)
        table = folder.table(path, options)
        return texts_of(table, list(table.cells.columns)), table.skipped
    return texts_of(table, columns.text), table.skipped
