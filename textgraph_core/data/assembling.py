"""From a Table to a Dataset. Every row ends up either in it or among its skipped rows."""

from collections.abc import Sequence
from functools import reduce
from typing import Any

import pandas as pd

from textgraph_core.data import column_names as names
from textgraph_core.data import limits
from textgraph_core.data.columns import Columns, choose_columns
from textgraph_core.data.dataset import SKIPPED_COLUMNS, Dataset
from textgraph_core.data.labels import (
    flagged_labels,
    label_lists,
    named_labels,
    single_labels,
    tidy_labels,
)
from textgraph_core.data.places import shown_place
from textgraph_core.data.splits import SPLIT_NAMES, complete_split
from textgraph_core.data.table import LABEL_SEPARATOR, ReadOptions, Table
from textgraph_core.data.unlabelled import likely_cause
from textgraph_core.errors import TextGraphError
from textgraph_core.text.segmenting import has_words
from textgraph_core.translation import Phrase, joined
from textgraph_core.translation.stored import stored

MARKED = Phrase("marked as left out")


def assemble(table: Table, name: str, options: ReadOptions, **details: Any) -> Dataset:
    """`details` are fields of DatasetInfo."""
    cells = table.cells
    if cells.empty:
        raise TextGraphError("{name} has no rows of data.", name=name)
    columns = choose_columns(cells, options)
    _check_parts(table, columns)
    texts = texts_of(table, columns.text)
    left_out = pd.Series(False, cells.index)
    if columns.split == names.OWN_SPLIT:
        left_out = cells[names.OWN_SPLIT] == names.LEFT_OUT
    labels, notes = _labels(table, columns, options, left_out)

    reason = pd.Series("", cells.index, dtype=str)
    reason[labels.isna()] = Phrase("several labels")
    has_no_label = texts[(labels == "") & bool(columns.label)]
    reason[has_no_label.index[~has_no_label.map(has_words).astype(bool)]] = Phrase(
        "no words and no label"
    )
    reason[texts == ""] = Phrase("no text")
    is_joined = table.last_column in columns.text
    if not is_joined:
        # The extra delimiter may be anywhere in the row, so its label cannot be trusted. A cell
        # under an empty heading may be a mere note, so there the label must be a stranger too.
        strange = labels.index[~labels.duplicated(keep=False)].intersection(table.spilled.index)
        reason[[*table.overflow, *strange]] = Phrase("more cells than columns")
    reason[left_out] = MARKED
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
            "No row of {name} can be used. The first is left out for: {reason}.",
            name=name,
            reason=stored(skipped[0][1]),
        )
    if is_joined and len(table.spilled):
        notes.append(
            Phrase(
                "{count:,} texts ran over into further columns and were joined again.",
                count=len(table.spilled),
            )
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
            Phrase("The test rows have no labels, so a test split was made from the training rows.")
        )
    if (frame.label == "").all():
        others = [name for name in cells.columns if name not in columns.text]
        notes += filter(None, [likely_cause(frame.text, others)])
    frame = frame.reset_index(names="place")
    if columns.split == names.OWN_SPLIT:  # it is complete, even where a part is empty
        frame["split"] = frame.split.mask(frame.label == "", "unlabelled")
    else:
        frame["split"] = complete_split(frame)
    return Dataset.create(
        name,
        frame,
        pd.DataFrame(table.skipped + skipped, columns=SKIPPED_COLUMNS),
        original=None if "id" in details else table.original,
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
    parts = (
        table.text_column(name).str.replace(LABEL_SEPARATOR, " ").str.strip() for name in columns
    )
    texts = reduce(lambda one, other: (one + "\n" + other).str.strip(), parts)
    lengths = texts.str.len()
    if len(texts):
        limits.check(
            int(lengths.max()),
            limits.DOCUMENT_CHARACTERS,
            Phrase("The text at {place}", place=shown_place(str(lengths.idxmax()))),
            Phrase("characters"),
        )
    return texts


def _labels(
    table: Table, columns: Columns, options: ReadOptions, left_out: pd.Series
) -> tuple[pd.Series, list[str]]:
    cells = table.cells
    if columns.label is None:
        return pd.Series("", cells.index, dtype=str), []
    named: list[str] = []
    if columns.flags:
        labels = flagged_labels(cells[list(columns.flags)]).mask(left_out, "")
    elif columns.label == names.OWN_LABEL:
        labels = cells[columns.label].mask(left_out, "")
        named = [
            Phrase(
                "The labels are read from {column} alone. Make any corrections there.",
                column=columns.label,
            )
        ]
    else:
        labels = label_lists(cells[columns.label].mask(left_out, ""))
    if label_names := table.label_names.get(columns.label) or table.label_names.get(""):
        labels, named = named_labels(labels, label_names)
    labels, notes = single_labels(labels, options)
    return labels.rename(columns.label), named + notes


def _check_parts(table: Table, columns: Columns) -> None:
    """Every file must have the text columns. It may lack the label, but not call it otherwise."""
    shared = set.intersection(*map(set, table.parts.values())) if table.parts else set()
    for part, own in table.parts.items():
        has_label = columns.label is None or set(columns.flags or [columns.label]) <= set(own)
        renamed = not has_label and any(
            not names.holds_one_of(name, names.ID) for name in set(own) - shared
        )
        if renamed or not set(columns.text) <= set(own):
            columns_of = (
                Phrase(
                    "{name} has {names}",
                    context="a file's columns",
                    name=name,
                    names=", ".join(has),
                )
                for name, has in table.parts.items()
            )
            raise TextGraphError(
                "The text and label columns of {part} must be named as in the others: {columns}.",
                part=part,
                columns=joined(columns_of, "; "),
            )


def _given_split(table: Table, labels: pd.Series, columns: Columns, notes: list[str]) -> pd.Series:
    """By each row's file or folder, and within the training part by the split column."""
    split = (
        pd.Series("train", labels.index, dtype=str)
        if table.splits is None or columns.split == names.OWN_SPLIT
        else table.splits[labels.index]
    )
    if columns.split is not None:
        written = (
            table.cells[columns.split][split.index[(split == "train") & (labels != "")]]
            .str.strip()
            .str.lower()
        )
        named = written.map(SPLIT_NAMES | {"unlabelled": "train"})  # labelled since its download
        if len(unclear := written[named.isna() & (written != "")]):
            raise TextGraphError(
                "The split column {column!r} says {value!r} at {place}. It must say train, "
                "validation or test; or choose no split column.",
                column=columns.split,
                value=unclear.iloc[0],
                place=shown_place(unclear.index[0]),
            )
        notes.append(Phrase("The split is taken from the column {column!r}.", column=columns.split))
        if missing := int(named.isna().sum()):
            notes.append(
                Phrase(
                    "Rows with no split, which count as training rows: {missing:,}.",
                    missing=missing,
                )
            )
        split = named.reindex(split.index).fillna(split)
    if (labels != "").any() and not (split[labels != ""] == "train").any():
        notes.append(Phrase("No row is marked for training, so a new split was made."))
        return pd.Series("train", labels.index, dtype=str)
    return split
