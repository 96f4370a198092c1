"""A file's contents as cells of text, before any column has a meaning."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

import pandas as pd

from textgraph_core.data import limits
from textgraph_core.data.original import Original, Plan
from textgraph_core.data.places import shown_place
from textgraph_core.errors import TextGraphError
from textgraph_core.translation import Phrase, joined

# Stands between the labels of a row that has several. No file holds this character.
LABEL_SEPARATOR = "\x1f"
HEADING = "the heading"  # the place of column names that stood in no row


@dataclass(frozen=True)
class Upload:
    name: str
    content: bytes


Source = Upload | Path


FINDINGS: dict[str, Callable[[str], str]] = {
    "format": lambda value: Phrase("Format: {format!s}", format=value),
    "encoding": lambda value: Phrase("Encoding: {name}", name=value),
    "delimiter": lambda value: Phrase("Delimiter: {mark!s}", mark=value),
    "header": lambda value: Phrase("Header: {place!s}", place=shown_place(value)),
    "sheet": lambda value: Phrase("Sheet: {names}", names=value),
    "sheets not read": lambda value: Phrase("Sheets not read: {names}", names=value),
    "files not read": lambda value: Phrase("Files not read: {names}", names=value),
}


@dataclass(frozen=True)
class ReadOptions:
    """What a user may override. None means "as found"."""

    encoding: str | None = None
    delimiter: str | None = None
    header: bool | None = None
    header_row: int | None = None  # as the file numbers its lines or rows; 0 for none
    sheet: str | None = None
    part: str | None = None  # the file, folder or pattern to read inside a folder or archive
    text_columns: Sequence[str] | None = None
    label_column: str | None = None  # "" for none
    split_column: str | None = None  # "" for none
    several_labels: str = "refuse"
    against_rest: str | None = None  # a label, to be told from all others


@dataclass
class Table:
    cells: pd.DataFrame  # all strings; the index says where in the source each row is
    found: dict[str, str] = field(default_factory=dict)  # such as {"encoding": "GB18030"}
    skipped: list[tuple[str, str, str]] = field(default_factory=list)  # (where, reason, content)
    # What a row holds beyond the last column, delimiters included, by the row's index.
    overflow: dict[str, str] = field(default_factory=dict)
    # The last columns of a CSV, if they have no name and are mostly empty: a text may run on there.
    unnamed: list[str] = field(default_factory=list)
    delimiter: str = ""
    sheets: list[str] = field(default_factory=list)
    label_names: dict[str, list[str]] = field(default_factory=dict)  # by column; "" for any
    as_saved: Original | None = None  # where the file holds more than `cells`
    splits: pd.Series | None = None  # by row, where its file, folder or sheet is named after one
    parts: dict[str, list[str]] = field(default_factory=dict)  # each stacked part's own columns

    def __post_init__(self) -> None:
        limits.check_rows(len(self.cells))

    @property
    def last_column(self) -> str:
        return str(self.cells.columns[-1 - len(self.unnamed)])

    @cached_property
    def spilled(self) -> pd.Series:
        """What some rows hold beyond `last_column`, delimiters included."""
        beyond = self.cells[self.unnamed]
        delimiter = self.delimiter or ","
        runs = {
            str(place): delimiter + delimiter.join(cells).rstrip(delimiter)
            for place, *cells in beyond[(beyond != "").any(axis=1)].itertuples(name=None)
        }
        both = {
            place: runs.get(place, "") + self.overflow.get(place, "")
            for place in runs | self.overflow
        }
        return pd.Series(both, dtype=str)

    def text_column(self, name: str) -> pd.Series:
        """A column's cells. The last one also gets whatever spilled out of it."""
        cells = self.cells[name]
        if len(self.spilled) and name == self.last_column:
            return cells + self.spilled.reindex(cells.index, fill_value="")
        return cells

    @property
    def original(self) -> Original:
        if self.as_saved:
            return self.as_saved
        names = list(self.cells.columns)
        rows = self.cells.apply(lambda cells: cells.str.replace(LABEL_SEPARATOR, ", "))
        if self.overflow:
            rows[""] = pd.Series(self.overflow, dtype=str).str.slice(1)
        heading = pd.DataFrame([names], [HEADING], names, dtype=str)
        grid = pd.concat([heading, rows]).fillna("")
        plan = Plan(heading=HEADING, columns={name: place for place, name in enumerate(names)})
        return Original(grid.set_axis(range(grid.shape[1]), axis=1), plan)

    def describe(self) -> str:
        found = {
            name: value if len(value) <= 100 else value[:100] for name, value in self.found.items()
        }
        return joined((FINDINGS[name](value) for name, value in found.items()), " · ")


def stack(parts: dict[str, Table], splits: dict[str, str]) -> Table:
    """Tables with the same columns as one. `splits` gives each part's split, by its name."""
    (first_name, first), *others = parts.items()
    if not others:
        return first
    spelled = {name.lower(): name for name in first.cells.columns}
    whole = Table(
        first.cells, first.found, delimiter=first.delimiter, label_names=first.label_names
    )
    frames, row_splits = [], []
    for name, part in parts.items():
        own = part.cells.columns
        names = [
            c if c in first.cells or spelled.get(c.lower()) in own else spelled.get(c.lower(), c)
            for c in own
        ]
        cells = part.cells.set_axis(names, axis=1).drop(columns=part.unnamed)
        if part.found.get("header") == "none" and longest_column(cells) != longest_column(
            first.cells
        ):
            raise TextGraphError(
                "{name} has its texts in another column than {first_name} has.",
                name=name,
                first_name=first_name,
            )
        frames.append(cells.rename(index=f"{name}, ".__add__))
        within = (
            part.splits if part.splits is not None and splits[name] == "train" else splits[name]
        )
        row_splits.append(pd.Series(within, cells.index, dtype=str).rename(f"{name}, ".__add__))
        whole.skipped += [(f"{name}, {where}", why, row) for where, why, row in part.skipped]
        whole.overflow |= {f"{name}, {where}": rest for where, rest in part.spilled.items()}
        whole.parts[name] = list(cells.columns)
    return replace(whole, cells=pd.concat(frames).fillna(""), splits=pd.concat(row_splits))


def longest_column(cells: pd.DataFrame) -> str:
    return max(cells.columns, key=lambda name: cells[name].str.len().sum())
