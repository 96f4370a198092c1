"""TextGCN's and TextING's layout: NAME.txt labels each line of corpus/NAME.txt."""

from pathlib import PurePosixPath

import pandas as pd

from textgraph_core.data.layouts.folder import Folder
from textgraph_core.data.layouts.lines import first_lines
from textgraph_core.data.splits import split_in_name
from textgraph_core.data.table import ReadOptions, Table
from textgraph_core.errors import AmbiguousError, TextGraphError
from textgraph_core.translation import Phrase

MOST_FILES = 200


def read(folder: Folder) -> Table | None:
    paths = [path for path in folder.paths if path.suffix == ".txt"]
    if len(paths) > MOST_FILES:
        return None
    indexes = [p for p in paths if _is_index(folder.files[p][:20_000].decode(errors="replace"))]
    pairs = {index: found for index in indexes if (found := _texts_of(index, paths, indexes))}
    if len(pairs) > 1:
        choices = [f"{index.stem}.*" for index in pairs]
        raise AmbiguousError("{name} holds several datasets.", "part", choices, name=folder.name)
    if not pairs:
        return None
    ((index, corpus),) = pairs.items()
    rows, texts = [line.split("\t") for line in folder.lines(index)], folder.lines(corpus)
    if len(rows) != len(texts) or {len(cells) for cells in rows} != {3}:
        raise TextGraphError(
            "{index} must have a name, a split and a label for each of the {count:,} lines of "
            "{corpus}. It has {found:,} lines.",
            index=index,
            count=len(texts),
            corpus=corpus,
            found=len(rows),
        )
    places = [f"line {number}" for number in range(1, len(rows) + 1)]
    cells = pd.DataFrame(rows, places, ["id", "split", "label"], dtype=str)
    cells = cells.assign(
        split=cells.split.map(lambda name: split_in_name(name) or name), text=texts
    )
    return folder.described(
        Table(cells), Phrase("TextGCN's label file and corpus"), [index, corpus]
    )


def refuse_alone(text: str, options: ReadOptions) -> Table | None:
    if options.text_columns is None and _is_index(text):
        raise TextGraphError(
            "This is a label file of TextGCN or TextING, and holds no texts. Give a folder or zip "
            "that holds both it and its corpus file."
        )
    return None


def _is_index(text: str) -> bool:
    rows = [line.strip().split("\t") for line in first_lines(text)[:-1]]
    named = (
        len(r) == 3 and r[0].isascii() and " " not in r[0] + r[2] and split_in_name(r[1])
        for r in rows
    )
    return bool(rows) and all(named)


def _texts_of(
    index: PurePosixPath, paths: list[PurePosixPath], indexes: list[PurePosixPath]
) -> PurePosixPath | None:
    """The texts as written, rather than the cleaned copy that often lies beside them."""
    others = [path for path in paths if path not in indexes]
    named = [path for path in others if path.name.split(".")[0] == index.stem]
    return min(
        named or (others if len(paths) == 2 else []), key=lambda p: len(p.name), default=None
    )
