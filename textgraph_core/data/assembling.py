"""From a Table to a Dataset. Every row ends up either in it or among its skipped rows."""

from collections.abc import Sequence
from functools import reduce
from typing import Any

import pandas as pd

from textgraph_core.data import limits
from textgraph_core.data.columns import Columns, choose_columns
from textgraph_core.data.dataset import SKIPPED_COLUMNS, Dataset
from textgraph_core.data.labels import single_labels, tidy_labels
from textgraph_core.data.splits import SPLIT_NAMES, complete_split
from textgraph_core.data.table import LABEL_SEPARATOR, ReadOptions, Table
from textgraph_core.errors import TextGraphError


def assemble(table: Table, name: str, options: ReadOptions, **details: Any) -> Dataset:
    """`details` are fields of DatasetInfo."""
    cells = table.cells
    if cells.empty:
        raise TextGraphError(f"{name} has no rows of data.")
    columns = choose_columns(cells, options)
    texts = texts_of(table, columns.text)
    labels = cells[columns.label] if columns.label else pd.Series("", cells.index, dtype=str)
    labels, notes = single_labels(labels, options.several_labels)

    reason = pd.Series("", cells.index, dtype=str)
    reason[labels.isna()] = "several labels"
    reason[texts == ""] = "no text"
    if cells.columns[-1] not in columns.text:
        # The extra delimiter may be anywhere in the row, so its label cannot be trusted.
        reason[list(table.overflow)] = "more cells than columns"
    kept = reason == ""
    skipped = [
        (
            where,
            reason[where],
            " | ".join(row).replace(LABEL_SEPARATOR, ", ") + table.overflow.get(where, ""),
        )
        for where, *row in cells[~kept].itertuples(name=None)
    ]
    if not kept.any():
        raise TextGraphError(
            f"No row of {name} can be used. The first is left out for: {skipped[0][1]}."
        )
    if table.overflow and cells.columns[-1] in columns.text:
        notes.append(
            f"{len(table.overflow):,} texts ran over into further columns and were joined again."
        )

    labels, merged = tidy_labels(labels[kept])
    frame = pd.DataFrame({"text": texts[kept], "label": labels})
    frame["split"] = _given_split(cells[kept], labels, columns, notes)
    frame = frame.reset_index(drop=True)
    frame["split"] = complete_split(frame)
    return Dataset.create(
        name,
        frame,
        pd.DataFrame(table.skipped + skipped, columns=SKIPPED_COLUMNS),
        text_columns=columns.text,
        label_column=columns.label,
        notes=notes + merged,
        **details,
    )


def texts_of(table: Table, columns: Sequence[str]) -> pd.Series:
    """Each row's text: its text columns, one per line."""
    parts = []
    for name in columns:
        part = table.cells[name]
        if name == table.cells.columns[-1] and table.overflow:
            part = part + pd.Series(table.overflow, dtype=str).reindex(part.index, fill_value="")
        parts.append(part.str.replace(LABEL_SEPARATOR, " ", regex=False).str.strip())
    texts = reduce(lambda one, other: (one + "\n" + other).str.strip(), parts)
    lengths = texts.str.len()
    if len(texts):
        limits.check(
            int(lengths.max()),
            limits.DOCUMENT_CHARACTERS,
            f"The text at {lengths.idxmax()}",
            "characters",
        )
    return texts


def _given_split(
    cells: pd.DataFrame, labels: pd.Series, columns: Columns, notes: list[str]
) -> pd.Series:
    if columns.split is None:
        return pd.Series("train", cells.index, dtype=str)
    written = cells[columns.split].str.strip().str.lower()
    split = written.map(SPLIT_NAMES)
    unclear = written[split.isna() & (written != "") & (labels != "")]
    if len(unclear):
        raise TextGraphError(
            f"The split column {columns.split!r} says {unclear.iloc[0]!r} at {unclear.index[0]}. "
            "It must say train, validation or test."
        )
    if missing := int((split.isna() & (labels != "")).sum()):
        notes.append(f"{missing:,} rows have no split and count as training rows.")
    split = split.fillna("train")
    if not (split[labels != ""] == "train").any():
        notes.append("The split column names no training rows, so a new split was made.")
        return pd.Series("train", cells.index, dtype=str)
    return split
