"""One folder per label and one file per document, with optional train and test folders."""

from pathlib import PurePosixPath

import pandas as pd

from textgraph_core.data.formats.archives import Files
from textgraph_core.data.formats.decoding import decode
from textgraph_core.data.splits import split_in_name
from textgraph_core.data.table import ReadOptions, Table
from textgraph_core.errors import TextGraphError


def read_label_folders(files: Files, options: ReadOptions) -> Table:
    """`files` must not all be inside one folder."""
    nested = [path for path in files if len(path.parts) > 2]
    has_splits = bool(nested) and all(split_in_name(path.parts[0]) for path in nested)
    rows, skipped = {}, []
    for path in sorted(files):
        split = split_in_name(path.parts[0]) if has_splits else ""
        inner = PurePosixPath(*path.parts[has_splits:])
        if len(inner.parts) < 2 or split is None:
            skipped.append((str(path), "not in a label's folder", ""))
            continue
        try:
            text, _ = decode(files[path], str(path), options.encoding)
        except TextGraphError as error:
            skipped.append((str(path), "not readable as text", str(error)))
        else:
            rows[str(path)] = (str(path), inner.parts[0], text, split)
    columns = ["file", "label", "text", "split"]
    cells = pd.DataFrame(list(rows.values()), index=list(rows), columns=columns, dtype=str)
    return Table(cells if has_splits else cells.drop(columns="split"), skipped=skipped)
