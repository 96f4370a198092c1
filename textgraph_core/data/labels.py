"""One label for each row, and one spelling for each label."""

import re
import unicodedata

import pandas as pd

from textgraph_core.data import limits
from textgraph_core.data.table import LABEL_SEPARATOR, ReadOptions
from textgraph_core.errors import AmbiguousError, TextGraphError
from textgraph_core.figures import listed
from textgraph_core.translation import Phrase

SEVERAL_LABELS = ("first", "skip", "combine")
MARKS = "|;,\n；，、/+ "  # that may stand between labels
NO_LABEL = LABEL_SEPARATOR  # a row that was judged and has none: it is part of "the rest"
SET, UNSET = (
    ("1", "1.0", "true", "yes", "y", "x", "是", "√", "✓"),
    ("0", "0.0", "false", "no", "n", "否"),
)


class SeveralLabelsError(AmbiguousError):
    def __init__(self, several: str, labels: list[str]) -> None:
        super().__init__(
            Phrase(
                "{several} ({count:,} different ones in all), but a model here gives each text "
                "one. You can keep the first, skip such rows, combine their labels, or tell one "
                "label from the rest.",
                several=several,
                count=len(labels),
            ),
            "several_labels",
            SEVERAL_LABELS,
        )
        self.labels = labels


def label_lists(cells: pd.Series) -> pd.Series:
    """Several labels in a cell, however they are written, with LABEL_SEPARATOR between them."""
    distinct = set(cells.unique())
    lists = {cell: found for cell in distinct if (found := _bracketed(cell)) is not None}
    alone = {cell.strip() for cell in distinct}
    # A file that lists its labels has said where one ends.
    for mark in () if lists or any(LABEL_SEPARATOR in cell for cell in distinct) else MARKS:
        parted = {
            c: [p.strip() for p in c.split(mark) if p.strip()]
            for c in distinct
            if mark in c.strip()
        }
        # "Food, drink" is one label, unless "Food" and "drink" are labels too.
        if any(len(parts) > 1 and alone.issuperset(parts) for parts in parted.values()):
            lists = parted
            break
    joined = {
        cell: LABEL_SEPARATOR.join(dict.fromkeys(parts)) or NO_LABEL
        for cell, parts in lists.items()
    }
    return cells.map(lambda cell: joined.get(cell, cell)) if joined else cells


def flagged_labels(flags: pd.DataFrame) -> pd.Series:
    """One-hot columns as the names of those that are set; any others as the labels in them."""
    if not flags.stack().astype(str).str.strip().str.lower().isin(["", *SET, *UNSET]).all():
        rows = (dict.fromkeys(filter(None, map(str.strip, row))) for row in flags.to_numpy())
        return pd.Series(list(map(LABEL_SEPARATOR.join, rows)), flags.index, dtype=str)
    is_set = flags.apply(lambda cells: cells.str.strip().str.lower().isin(SET))
    named = [LABEL_SEPARATOR.join(flags.columns[row]) or NO_LABEL for row in is_set.to_numpy()]
    return pd.Series(named, flags.index, dtype=str).mask((flags == "").all(axis=1), "")


def named_labels(cells: pd.Series, names: list[str]) -> tuple[pd.Series, list[str]]:
    """Numbers replaced by their names. A list counts from 0, unless its length is a label."""
    written = {part.strip() for cell in cells.unique() for part in cell.split(LABEL_SEPARATOR)}
    written -= {"", "-1"}
    first = int(str(len(names)) in written)
    by_number = {str(number): name for number, name in enumerate(names, first)}
    if not written or not all(map(str.isdigit, written)):
        return cells, []
    if not written <= by_number.keys() or not (first or "0" in written):
        return cells, [
            Phrase(
                "The labels stay numbers: the list of {count} names does not clearly fit.",
                count=len(names),
            )
        ]
    renamed = {
        cell: LABEL_SEPARATOR.join(by_number.get(p.strip(), p) for p in cell.split(LABEL_SEPARATOR))
        for cell in cells.unique()
    }
    return cells.map(renamed), [
        Phrase("The labels are named from the list, counting from {first}.", first=first)
    ]


def single_labels(cells: pd.Series, options: ReadOptions) -> tuple[pd.Series, list[str]]:
    """One label for each row, or None where it is to be skipped, and notes on what was done."""
    if options.against_rest is not None:
        return _against_rest(cells, options.against_rest)
    cells, policy = cells.mask(cells == NO_LABEL, ""), options.several_labels
    several = cells.str.contains(LABEL_SEPARATOR, regex=False)
    if not several.any():
        return cells, []
    lists = cells.str.split(LABEL_SEPARATOR)
    finding = Phrase(
        "{count:,} of {total:,} rows have several labels", count=several.sum(), total=len(cells)
    )
    if policy not in SEVERAL_LABELS:
        raise SeveralLabelsError(finding, _all_labels(cells))
    if policy == "first":
        return lists.str[0], [Phrase("{several!s}; the first was kept.", several=finding)]
    if policy == "combine":
        combined = lists.map(lambda labels: " + ".join(sorted(set(labels))))
        return combined, [Phrase("{several!s}; they were combined.", several=finding)]
    return cells.mask(several), []


def _against_rest(cells: pd.Series, wanted: str) -> tuple[pd.Series, list[str]]:
    labels = _all_labels(cells)
    label = next((one for one in labels if _key(_tidy(one)) == _key(_tidy(wanted))), None)
    if label is None:
        raise TextGraphError(
            "No row has the label {wanted!r}. There are: {names}.",
            wanted=wanted,
            names=listed(labels, 20),
        )
    verdicts = {
        cell: label
        if _key(_tidy(label)) in map(_key, map(_tidy, cell.split(LABEL_SEPARATOR)))
        else f"not {label}"
        for cell in cells.unique()
        if cell.strip(" ")
    }
    return cells.map(verdicts).fillna(""), [
        Phrase("{label} is told from all other labels.", label=label)
    ]


def _all_labels(cells: pd.Series) -> list[str]:
    """The commonest first."""
    counts = cells.str.split(LABEL_SEPARATOR).explode().str.strip().value_counts()
    return [str(label) for label in counts.index if label]


def _bracketed(cell: str) -> list[str] | None:
    """A list that was saved into a CSV cell reads ['a', 'b'], [0, 1] or, from NumPy, [0 1]."""
    if re.fullmatch(r"\[[\d\s,]*\]", cell.strip()):
        return re.findall(r"\d+", cell)
    if re.fullmatch(r"""\[\s*['"].*['"]\s*\]""", cell.strip()):
        return [label for _, label in re.findall(r"""(['"])(.*?)\1(?=[\s,\]])""", cell)]
    return None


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
    notes: list[str] = [
        Phrase(
            "Labels that differ only in how they are written were merged: {names}.",
            names=", ".join(group),
        )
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
            "Every row has a different value in the column {column!r}, so it cannot be the label. "
            "Choose another column.",
            column=column,
        )
    limits.check(
        distinct,
        limits.LABELS,
        Phrase(
            "With {distinct:,} different values, the column {column!r}",
            distinct=distinct,
            column=column,
        ),
        Phrase("labels"),
    )
