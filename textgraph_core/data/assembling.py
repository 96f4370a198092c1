"""From a Table to a Dataset. Every row ends up either in it or among its skipped rows."""

from collections.abc import Sequence
from functools import reduce
from typing import Any

import pandas as pd

from textgraph_core.data import column_names as names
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
    _check_parts(table, columns)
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
    frame["split"] = _given_split(table, labels, columns, notes)
    test = frame.split == "test"
    if (
        test.any()
        and frame.label[test].isin(["", "-1"]).all()
        and "-1" not in set(frame.label[~test])
    ):
        frame.loc[test, "label"] = ""  # -1 is how some hubs hide a test label
        notes.append(
            "The test rows have no labels, so a test split was made from the training rows."
        )
    frame = frame.reset_index(drop=True)
    frame["split"] = complete_split(frame)
    return Dataset.create(
        name,
        frame,
        pd.DataFrame(table.skipped + skipped, columns=SKIPPED_COLUMNS),
        text_columns=columns.text,
        label_column=columns.label,
        notes=[
            *([f"{table.describe()}."] if table.found and "id" not in details else []),
            *notes,
            *merged,
        ],
        **details,
    )


def texts_of(table: Table, columns: Sequence[str]) -> pd.Series:
    """Each row's text: its text columns, one per line."""
    parts = (table.column(name).str.replace(LABEL_SEPARATOR, " ").str.strip() for name in columns)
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


def _check_parts(table: Table, columns: Columns) -> None:
    """Every file must have the text columns. It may lack the label, but not call it otherwise."""
    shared = set.intersection(*map(set, table.parts.values())) if table.parts else set()
    for part, own in table.parts.items():
        has_label = columns.label is None or columns.label in own
        renamed = not has_label and any(
            not names.holds_one_of(name, names.ID) for name in set(own) - shared
        )
        if renamed or not set(columns.text) <= set(own):
            listed = "; ".join(f"{name} has {', '.join(has)}" for name, has in table.parts.items())
            raise TextGraphError(
                f"The text and label columns of {part} must be named as in the others: {listed}."
            )


def _given_split(table: Table, labels: pd.Series, columns: Columns, notes: list[str]) -> pd.Series:
    """By each row's file or folder, and within the training part by the split column."""
    split = (
        pd.Series("train", labels.index, dtype=str)
        if table.splits is None
        else table.splits[labels.index]
    )
    if columns.split is not None:
        written = (
            table.cells[columns.split][split.index[(split == "train") & (labels != "")]]
            .str.strip()
            .str.lower()
        )
        named = written.map(SPLIT_NAMES)
        if len(unclear := written[named.isna() & (written != "")]):
            raise TextGraphError(
                f"The split column {columns.split!r} says {unclear.iloc[0]!r} at "
                f"{unclear.index[0]}. "
                "It must say train, validation or test; or choose no split column."
            )
        notes.append(f"The split is taken from the column {columns.split!r}.")
        if missing := int(named.isna().sum()):
            notes.append(f"{missing:,} rows have no split and count as training rows.")
        split = named.reindex(split.index).fillna(split)
    if (labels != "").any() and not (split[labels != ""] == "train").any():
        notes.append("No row is marked for training, so a new split was made.")
        return pd.Series("train", labels.index, dtype=str)
    return split
