"""Proposing which columns hold the text, the label and the split."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from textgraph_core.data import column_names as names
from textgraph_core.data.splits import SPLIT_NAMES
from textgraph_core.data.table import LABEL_SEPARATOR, AmbiguousError, ReadOptions
from textgraph_core.errors import TextGraphError
from textgraph_core.text.tokens import written_forms

SAMPLE_ROWS = 300
MAX_LABEL_LENGTH = 60
_NOT_PROSE = (
    r"[-+\d\s.,:/TZ%]+|\w+://\S+|\S+@\S+|[!-~]*[/_\\.\d][!-~]*"  # numbers, dates, ids, paths
)


@dataclass(frozen=True)
class Columns:
    text: list[str]
    label: str | None
    split: str | None


@dataclass(frozen=True, eq=False)
class _Profile:
    name: str
    values: pd.Series  # the filled cells
    distinct: int
    length: float
    words: float
    prose: bool  # neither numbers, dates, ids nor addresses
    filled: float

    @staticmethod
    def of(name: str, column: pd.Series) -> "_Profile":
        values = column.str.strip()
        values = values[values != ""]
        sample = values.iloc[:: max(1, len(values) // SAMPLE_ROWS)].str.slice(0, 400)
        return _Profile(
            name,
            values,
            distinct=values.nunique(),
            length=float(sample.str.len().mean()) if len(sample) else 0.0,
            words=float(np.mean([len(written_forms(cell)) for cell in sample] or [0])),
            prose=bool(len(sample)) and sample.str.fullmatch(_NOT_PROSE).mean() < 0.7,
            filled=len(values) / max(len(column), 1),
        )

    @property
    def repeats(self) -> bool:
        """Whether it has few enough different values to be labels."""
        return 1 < self.distinct <= 0.7 * len(self.values) and self.length <= MAX_LABEL_LENGTH


def choose_columns(cells: pd.DataFrame, options: ReadOptions, *, labelled: bool = True) -> Columns:
    """The user's choices, and proposals for the rest. Without `labelled`, no label is sought."""
    text = [_named(cells, name) for name in options.text_columns or []]
    label = _named(cells, options.label_column) if options.label_column else None
    split = _named(cells, options.split_column) if options.split_column else None
    if label in text:
        raise TextGraphError(f"The column {label!r} cannot be both the text and the label.")
    free = [
        _Profile.of(name, cells[name])
        for name in cells.columns
        if name not in (*text, label, split)
    ]
    free = [column for column in free if column.distinct]
    if options.split_column is None:
        split = next((column.name for column in free if _is_split(column)), None)
    free = [column for column in free if column.name != split]
    text = text or _text_columns(free, cells)
    if options.label_column is None and labelled:
        label = _label_column([column for column in free if column.name not in text])
    return Columns(text, label, split)


def _named(cells: pd.DataFrame, wanted: str) -> str:
    """A column by its name, in any case, or by its number from 1."""
    columns = list(cells.columns)
    for known in (
        columns,
        [name.lower() for name in columns],
        list(map(str, range(1, len(columns) + 1))),
    ):
        for form in (wanted, wanted.strip().lower()):
            if form in known:
                return columns[known.index(form)]
    raise TextGraphError(f"There is no column {wanted!r}. The columns are: {', '.join(columns)}.")


def _is_split(column: _Profile) -> bool:
    if column.distinct > 12 or any(names.match(column.name, tier) == 2 for tier in names.LABEL):
        return False
    splits = {SPLIT_NAMES.get(value.lower()) for value in column.values.unique()}
    if names.match(column.name, names.SPLIT):
        return splits != {None}
    return "train" in splits and len(splits) > 1 and None not in splits


def _text_columns(columns: list[_Profile], cells: pd.DataFrame) -> list[str]:
    def is_label(column: _Profile) -> bool:
        return any(names.match(column.name, tier) == 2 for tier in names.LABEL[:2])

    usable = [column for column in columns if not is_label(column)]
    prose = [column for column in usable if column.prose]
    if not prose and not any(names.match(column.name, names.TEXT) == 2 for column in usable):
        raise AmbiguousError("No column looks like text.", "text_columns", list(cells.columns))
    longest = max(prose or usable, key=lambda column: column.length * column.filled)
    wordy = [c for c in prose if c is longest or (c.words >= 4 and c.distinct > len(c.values) / 2)]
    named = [
        c
        for c in usable
        if names.match(c.name, names.TEXT) == 2 and (c in wordy or not c.repeats or not prose)
    ]
    named = named or [column for column in wordy if names.match(column.name, names.TEXT)]
    titles = [c for c in prose if names.match(c.name, names.TITLE) and not c.repeats]
    # A mostly empty "comment" column is somebody's notes beside the real text.
    named = [column for column in named if column.filled >= 0.5 * longest.filled]
    chosen = {column.name for column in (named or wordy) + titles}
    sample = cells.iloc[:: max(1, len(cells) // SAMPLE_ROWS)]
    kept: list[str] = []
    for name in sorted(chosen, key=lambda name: (-sample[name].str.len().sum(), name)):
        if not any(_mostly_inside(sample[name], sample[other]) for other in kept):
            kept.append(name)
    return [name for name in cells.columns if name in kept]


def _mostly_inside(part: pd.Series, whole: pd.Series) -> bool:
    inside = [
        cell.strip() in other for cell, other in zip(part, whole, strict=True) if cell.strip()
    ]
    return bool(np.mean(inside or [True]) > 0.9)


def _label_column(columns: list[_Profile]) -> str | None:
    def sureness(column: _Profile) -> tuple[bool, int, int]:
        for tier, known in enumerate(names.LABEL):
            if strength := names.match(column.name, known):
                return strength == 2 and tier < 2, -tier, strength
        return False, -len(names.LABEL), 0

    def is_named(column: _Profile) -> bool:
        return sureness(column)[2] > 0

    candidates = [
        column
        for column in columns
        if (column.distinct > 1 and sureness(column)[0])
        or (column.repeats and (is_named(column) or not names.match(column.name, names.ID)))
    ]
    if not candidates:  # one label, or all different: let the checks after this one say so
        named = [column for column in columns if is_named(column)]
        lone = [
            c for c in columns if c.length <= MAX_LABEL_LENGTH and c.prose and len(columns) == 1
        ]
        return next((column.name for column in named + lone), None)
    surest = max(map(sureness, candidates))
    best, *rivals = (column for column in candidates if sureness(column) == surest)
    rivals = [column for column in rivals if not _same_grouping(column, best)]
    constant = [c for c in columns if sureness(c)[0] and c.distinct == 1 and not is_named(best)]
    if rivals or constant:
        choices = [column.name for column in (best, *rivals, *constant)]
        raise AmbiguousError(
            f"Several columns could be the label: {', '.join(choices)}.", "label_column", choices
        )
    # Of two columns that say the same, names read better than numbers.
    twins = [
        column
        for column in candidates
        if _same_grouping(column, best) and is_named(column) == is_named(best)
    ]
    return max(
        [best, *twins],
        key=lambda column: bool(column.values.iloc[:50].str.contains(r"[^-\d.]").any()),
    ).name


def _same_grouping(one: _Profile, other: _Profile) -> bool:
    pairs = one.values + LABEL_SEPARATOR + other.values
    return one.distinct == other.distinct == pairs.nunique()
