"""One folder per label and one file per document, with optional train and test folders."""

from collections.abc import Collection
from pathlib import PurePosixPath

import pandas as pd

from textgraph_core.data.formats.decoding import decode
from textgraph_core.data.layouts.folder import TABLES, Folder
from textgraph_core.data.splits import split_in_name
from textgraph_core.data.table import Table
from textgraph_core.errors import TextGraphError
from textgraph_core.translation import Phrase

UNLABELLED_FOLDERS = ("unsup", "unlabeled", "unlabelled")


def _label_places(paths: Collection[PurePosixPath]) -> dict[PurePosixPath, tuple[str, str | None]]:
    """(label, split) for each path that is in a label's folder. Splits may be outside or inside."""

    def names_splits(level: int) -> bool:
        deep = [path for path in paths if len(path.parts) > 2]
        return 2 * sum(bool(split_in_name(path.parts[level])) for path in deep) > len(paths)

    for level in (0, 1):
        if names_splits(level):
            deep = (path for path in paths if len(path.parts) > 2)
            return {
                path: (path.parts[1 - level], split)
                for path in deep
                if (split := split_in_name(path.parts[level]))
            }
    inside = {path: (path.parts[0], None) for path in paths if len(path.parts) > 1}
    return {} if all(split_in_name(label) for label, _ in inside.values()) else dict(inside)


def read(folder: Folder) -> Table | None:
    files, options = folder.files, folder.options
    places, rows = _label_places(files), {}
    skipped: list[tuple[str, str, str]] = []
    documents = [path for path in places if path.suffix.lower() not in TABLES]
    # With one file in each folder, it is rather a file for each label.
    if not 1 < len({path.parent for path in documents}) < len(documents) or 2 * len(
        documents
    ) <= len(files):
        return None
    for path in sorted(files):
        if path not in places:
            skipped.append((str(path), Phrase("not in a label's folder"), ""))
            continue
        label, split = places[path]
        try:
            text, _ = decode(files[path], str(path), options.encoding)
        except TextGraphError as error:
            skipped.append((str(path), Phrase("not readable as text"), str(error)))
        else:
            rows[str(path)] = (
                str(path),
                "" if label.lower() in UNLABELLED_FOLDERS else label,
                text,
                split or "train",
            )
    cells = pd.DataFrame(
        list(rows.values()), list(rows), ["file", "label", "text", "split"], dtype=str
    )
    paths = [PurePosixPath(name) for name in rows]
    pairs = {path.parts[:2] for path in paths}
    is_nested = all(len(path.parts) == 3 and places[path][1] is None for path in paths)
    if is_nested and 1 < len({inner for _, inner in pairs}) < len(pairs):  # as in 2020/sport/1.txt
        cells = cells.rename(columns={"label": "outer label"})
        cells["inner label"] = [path.parts[1] for path in paths]
    found: dict[str, str] = {"format": Phrase("one folder per label")}
    return Table(cells.drop(columns="split"), found, skipped, splits=cells.split)
