"""One spelling for each label."""

import re
import unicodedata

import pandas as pd

from textgraph_core.data import limits
from textgraph_core.data.table import LABEL_SEPARATOR, AmbiguousError
from textgraph_core.errors import TextGraphError

SEVERAL_LABELS = ("first", "skip", "combine")


def single_labels(cells: pd.Series, policy: str) -> tuple[pd.Series, list[str]]:
    """One label for each row, or None where it is to be skipped, and notes on what was done."""
    # A list that was saved into a CSV cell reads ['a', 'b'].
    listed = cells.str.fullmatch(r"""\[\s*(['"].*['"])?\s*\]""")
    items = cells[listed].str.findall(r"""['"](.*?)['"]\s*[,\]]""").str.join(LABEL_SEPARATOR)
    cells = cells.mask(listed, items) if listed.any() else cells
    several = cells.str.contains(LABEL_SEPARATOR, regex=False)
    if not several.any():
        return cells, []
    lists = cells.str.split(LABEL_SEPARATOR)
    count = f"{several.sum():,} of {len(cells):,} rows have several labels"
    if policy not in SEVERAL_LABELS:
        raise AmbiguousError(
            f"{count} ({lists.explode().nunique():,} different ones in all), but a model here "
            "gives each text one. You can keep the first, skip such rows, or combine their labels.",
            "several_labels",
            SEVERAL_LABELS,
        )
    if policy == "first":
        return lists.str[0], [f"{count}; the first was kept."]
    if policy == "combine":
        return lists.map(lambda labels: " + ".join(sorted(set(labels)))), [
            f"{count}; they were combined."
        ]
    return cells.mask(several), []


def tidy_labels(cells: pd.Series) -> tuple[pd.Series, list[str]]:
    """Merge spellings that differ in case, width, spaces or a full stop, or as 1 does from 1.0."""
    written = cells.value_counts()
    tidy = {cell: _tidy(cell) for cell in map(str, written.index)}
    counts = (
        written.groupby(tidy.__getitem__)
        .sum()
        .sort_index()
        .sort_values(ascending=False, kind="stable")
    )
    spellings: dict[str, list[str]] = {}
    for label in counts.index:
        spellings.setdefault(_key(label), []).append(label)
    notes = [
        f"Labels that differ only in how they are written were merged: {', '.join(group)}."
        for group in spellings.values()
        if len(group) > 1
    ]
    labels = cells.map({cell: spellings[_key(label)][0] for cell, label in tidy.items()})
    _check_count(labels[labels != ""], str(cells.name))
    return labels, notes


def _key(label: str) -> str:
    return unicodedata.normalize("NFKC", label).casefold().rstrip(".。") or label


def _tidy(cell: str) -> str:
    label = " ".join(
        unicodedata.normalize("NFC", cell).replace("\u200b", "").replace("\ufeff", "").split()
    )
    return re.sub(r"^([-+]?\d+)[.,]0{1,2}$", r"\1", label)


def _check_count(labels: pd.Series, column: str) -> None:
    distinct = labels.nunique()
    if distinct == len(labels) > 5:
        raise TextGraphError(
            f"Every row has a different value in the column {column!r}, so it cannot be the label. "
            "Choose another column."
        )
    limits.check(
        distinct,
        limits.LABELS,
        f"With {distinct:,} different values, the column {column!r}",
        "labels",
    )
