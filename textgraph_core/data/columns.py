"""Proposing which columns hold the text, the label and the split."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from textgraph_core.data import column_names as names
from textgraph_core.data.labels import SET, UNSET
from textgraph_core.data.splits import SPLIT_NAMES
from textgraph_core.data.table import LABEL_SEPARATOR, ReadOptions
from textgraph_core.errors import AmbiguousError, TextGraphError
from textgraph_core.text.tokens import written_forms
from textgraph_core.translation import Phrase, sentences

SAMPLE_ROWS = 300
MAX_LABEL_LENGTH = 60
ONE_HOT = " + "
ALMOST_EMPTY = 0.25  # of the cells that a column beside it fills
EXACT_NAME = 3  # of `_sureness`
_NOT_PROSE = (
    r"[-+\d\s.,:/TZ%]+|\w+://\S+|\S+@\S+|[!-~]*[/_\\.\d][!-~]*"  # numbers, dates, ids, paths
)


@dataclass(frozen=True)
class Columns:
    text: list[str]
    label: str | None  # one column, or one-hot columns with ONE_HOT between their names
    split: str | None
    flags: tuple[str, ...] = ()  # those one-hot columns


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

    @property
    def is_flag(self) -> bool:
        return self.distinct <= 3 and bool(self.values.str.lower().isin((*SET, *UNSET)).all())


def choose_columns(cells: pd.DataFrame, options: ReadOptions, *, labelled: bool = True) -> Columns:
    """The user's choices, and proposals for the rest. Without `labelled`, no label is sought."""
    own = {name: name if name in cells else None for name in names.OWN}
    wanted_text = options.text_columns or filter(None, [own[names.OWN_TEXT]])
    wanted_label = own[names.OWN_LABEL] if options.label_column is None else options.label_column
    wanted_split = own[names.OWN_SPLIT] if options.split_column is None else options.split_column
    text = [_named(cells, name) for name in wanted_text]
    labels = _label_columns(cells, wanted_label) if wanted_label else []
    split = _named(cells, wanted_split) if wanted_split else None
    if both := set(labels).intersection(text):
        raise TextGraphError(
            "The column {name!r} cannot be both the text and the label.", name=both.pop()
        )
    taken = {*text, *labels, split, *names.OWN}
    free = [_Profile.of(name, cells[name]) for name in cells.columns if name not in taken]
    free = [column for column in free if column.distinct]
    found_split = next((column.name for column in free if _is_split(column)), None)
    split = found_split if wanted_split is None else split
    if wanted_split != "":  # beside our own split, the file's is still not a label
        free = [column for column in free if column.name != found_split]
    text = text or _text_columns(free, cells)
    if wanted_label is None and labelled:
        free = [c for c in free if c.name not in text and not c.name.startswith(names.NEVER_LABELS)]
        proposed = _one_hot(free, cells) or _numbered_labels(free) or _label_column(free)
        labels = _label_columns(cells, proposed) if proposed else []
    return Columns(text, ONE_HOT.join(labels) or None, split, tuple(labels * (len(labels) > 1)))


def _label_columns(cells: pd.DataFrame, wanted: str) -> list[str]:
    """One column, or several with a plus between them."""
    if wanted in cells or "+" not in wanted:
        return [_named(cells, wanted)]
    return [
        _named(cells, name.strip()) for name in wanted.split(ONE_HOT if ONE_HOT in wanted else "+")
    ]


def _numbered_labels(columns: list[_Profile]) -> str | None:
    """Such as label1 and label2, where the second holds further labels of the same kind."""
    named = [
        c
        for c in columns
        if names.is_one_of(c.name.rstrip("0123456789"), names.LABEL | names.CATEGORY)
    ]
    named = [column for column in named if column.name[-1].isdigit() and column.prose]
    alike = len(named) > 1 and all(c.values.isin(named[0].values).mean() > 0.5 for c in named)
    return ONE_HOT.join(column.name for column in named) if alike else None


def _one_hot(columns: list[_Profile], cells: pd.DataFrame) -> str | None:
    """Columns of yes and no, of which each row has one, where no other is named as the label."""
    flags = [column.name for column in columns if column.is_flag]
    if len(flags) < 2 or any(_sureness(c) for c in columns if not c.is_flag):
        return None
    hot = cells[flags].apply(lambda column: column.str.strip().str.lower().isin(SET)).sum(axis=1)
    return ONE_HOT.join(flags) if (hot == 1).mean() >= 0.9 else None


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
    raise TextGraphError(
        "There is no column {wanted!r}. The columns are: {names}.",
        wanted=wanted,
        names=", ".join(columns),
    )


def _is_split(column: _Profile) -> bool:
    if column.distinct > 12 or names.is_one_of(column.name, names.LABEL | names.CATEGORY):
        return False
    splits = {SPLIT_NAMES.get(value.lower()) for value in column.values.unique()}
    if names.is_one_of(column.name, names.SPLIT):
        return splits != {None}
    # Under any other name, only if it says nothing else and training is the largest part.
    commonest = SPLIT_NAMES.get(column.values.mode().iloc[0].lower())
    return commonest == "train" and len(splits) > 1 and None not in splits


def _text_columns(columns: list[_Profile], cells: pd.DataFrame) -> list[str]:
    usable = [c for c in columns if not names.is_one_of(c.name, names.LABEL | names.CATEGORY)]
    prose = [column for column in usable if column.prose]
    named = [column for column in usable if names.is_one_of(column.name, names.TEXT)]
    if not prose and not named:
        raise AmbiguousError("No column looks like text.", "text_columns", list(cells.columns))
    longest = max(prose or named, key=lambda column: column.length * column.filled)
    wordy = [c for c in prose if c is longest or (c.words >= 4 and c.distinct > len(c.values) / 2)]
    wordy = [column for column in wordy if column.filled >= longest.filled / 2]
    # A mostly empty "comment" is somebody's notes, and so is any beside a column called "text".
    named = [c for c in named if c is longest or (not c.repeats and c.filled >= longest.filled / 2)]
    named = [column for column in named if column.name.lower() == "text"] or named
    named = named or [column for column in wordy if names.holds_one_of(column.name, names.TEXT)]
    titles = [c for c in prose if names.is_one_of(c.name, names.TITLE) and not c.repeats]
    chosen = {column.name for column in (named or wordy or [longest]) + titles}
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


def _sureness(column: _Profile) -> int:
    """How surely the column's name says that it is the label, from 0 to 4."""
    if names.holds_one_of(column.name, names.GUESS):
        return 0
    tests = [
        names.holds_one_of(column.name, names.CATEGORY),
        names.holds_one_of(column.name, names.LABEL),
        names.is_one_of(column.name, names.CATEGORY),
        names.is_one_of(column.name, names.LABEL),
    ]
    return max((level for level, passed in enumerate(tests, start=1) if passed), default=0)


def _label_column(columns: list[_Profile]) -> str | None:
    def is_named(column: _Profile) -> bool:
        return _sureness(column) > 0 or names.holds_one_of(column.name, names.PERHAPS_LABEL)

    candidates = [
        column
        for column in columns
        if (column.distinct > 1 and _sureness(column) >= EXACT_NAME)
        or (column.repeats and (is_named(column) or not names.holds_one_of(column.name, names.ID)))
    ]
    if not candidates:  # one label, or all different: the checks after this one say so
        lone = [
            c for c in columns if c.length <= MAX_LABEL_LENGTH and c.prose and len(columns) == 1
        ]
        return next((column.name for column in [*filter(is_named, columns), *lone]), None)
    candidates = [
        c for c in candidates if not names.holds_one_of(c.name, names.GUESS)
    ] or candidates
    fullest = max(candidates, key=lambda column: (round(column.filled, 1), _sureness(column)))
    sparse = [column for column in candidates if column.filled < ALMOST_EMPTY * fullest.filled]
    candidates = [column for column in candidates if column not in sparse]
    best = max(candidates, key=_sureness)
    twins = [column for column in candidates if _same_grouping(column, best)]
    rivals = [c for c in candidates if _sureness(c) == _sureness(best) and c not in twins]
    # A constant column called "label" is passed over only for another that is named like one.
    rivals += [
        c for c in columns if _sureness(c) >= EXACT_NAME and c.distinct == 1 and not is_named(best)
    ]
    # An almost empty column is never proposed. But if its name is the better one, it is offered.
    rivals += [column for column in sparse if _sureness(column) > _sureness(best)]
    if rivals:
        choices = [column.name for column in (best, *rivals)]
        flags = [column.name for column in columns if column.is_flag]
        together = [ONE_HOT.join(flags)] * (len(flags) > 1)
        raise AmbiguousError(
            sentences(
                Phrase("Several columns could be the label: {names}.", names=", ".join(choices)),
                Phrase("Or the columns of yes and no are one label each.") * len(together),
            ),
            "label_column",
            choices + together,
        )
    # Of two columns that say the same, names read better than numbers.
    worded = [
        c
        for c in twins
        if is_named(c) == is_named(best) and c.values.iloc[:50].str.contains(r"[^-\d.]").any()
    ]
    return max(worded or [best], key=_sureness).name


def _same_grouping(one: _Profile, other: _Profile) -> bool:
    pairs = one.values + LABEL_SEPARATOR + other.values
    return one.distinct == other.distinct == pairs.nunique()
