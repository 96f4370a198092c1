"""The one way from what a user names to a Dataset, for the app, the command line and Python."""

import re
from os import PathLike
from pathlib import Path
from typing import Any

from textgraph_core.data.assembling import assemble
from textgraph_core.data.catalogue import CATALOGUE, fetch
from textgraph_core.data.dataset import Dataset
from textgraph_core.data.downloading import Progress
from textgraph_core.data.reading import read_with_test
from textgraph_core.data.records import ID_PATTERN
from textgraph_core.data.store import DatasetStore
from textgraph_core.data.table import ReadOptions
from textgraph_core.errors import TextGraphError


def load_dataset(
    data: str | PathLike[str],
    test: str | PathLike[str] | None = None,
    *,
    store: DatasetStore | None = None,
    progress: Progress | None = None,
    **options: Any,
) -> Dataset:
    """Read a file, folder or zip, or open a catalogue set or a stored dataset by its id.

    `options` are the fields of ReadOptions, such as `text_columns` and `label_column`.
    """
    reading = ReadOptions(**options)
    stored = stored_dataset(data, store, progress)
    if stored and (test is not None or reading != ReadOptions()):
        raise TextGraphError(
            "{data} has its own columns and split. Those options are for files.", data=data
        )
    if stored:
        return stored
    table = read_with_test(Path(data), None if test is None else Path(test), reading)
    return assemble(table, dataset_name(Path(data).resolve().name), reading)


def stored_dataset(
    data: str | PathLike[str], store: DatasetStore | None = None, progress: Progress | None = None
) -> Dataset | None:
    """The dataset that `data` names, fetched if need be; None if it names a path, or nothing."""
    name, store = str(data).lower().replace("_", "-"), store or DatasetStore()
    if Path(data).exists() or not re.fullmatch(ID_PATTERN, name):
        return None
    if store.has("dataset", name):
        return store.dataset(name)
    return fetch(CATALOGUE[name], store, progress) if name in CATALOGUE else None


def dataset_name(file_name: str) -> str:
    return Path(file_name.removesuffix(".gz")).stem or file_name
