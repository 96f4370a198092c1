"""One table, or tables that are named after their splits."""

from collections import defaultdict
from pathlib import PurePosixPath

from textgraph_core.data.layouts.folder import TABLES, Folder, any_split, ask_if_copies
from textgraph_core.data.splits import split_in_name
from textgraph_core.data.table import Table, longest_column, stack
from textgraph_core.errors import AmbiguousError
from textgraph_core.figures import listed

MOST_CHOICES = 30


def read(folder: Folder) -> Table:
    paths = _tables_among(folder)
    splits = {str(path): split for path in paths if (split := split_in_name(str(path)))}
    if len(paths) > 1 and len(splits) < len(paths):
        names = list(map(str, paths))
        raise AmbiguousError(
            "{name} holds several files ({names}), and it is unclear which to read. To read them "
            "all, name them train and test, or use one folder per label.",
            "part",
            names[:MOST_CHOICES],
            name=folder.name,
            names=listed(names),
        )
    parts = {str(path): folder.table(path) for path in paths}
    texts: defaultdict[str, list[str]] = defaultdict(list)
    for name, table in parts.items():
        texts[any_split(name)] += table.cells[longest_column(table.cells)].head(200).tolist()
    ask_if_copies(folder.name, texts)
    return folder.described(stack(parts, splits), None, paths)


def _tables_among(folder: Folder) -> list[PurePosixPath]:
    """The files of data, training first."""
    paths = sorted(folder.paths, key=lambda path: split_in_name(str(path)) != "train")
    named = [path for path in paths if split_in_name(str(path))]
    if len(named) > 1:
        return named
    return [path for path in paths if path.suffix.lower() in TABLES] or paths
