"""A file's contents as cells of text, before any column has a meaning."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import pandas as pd

from textgraph_core.data import limits
from textgraph_core.errors import TextGraphError

# Stands between the labels of a row that has several. No file holds this character.
LABEL_SEPARATOR = "\x1f"


@dataclass(frozen=True)
class Upload:
    name: str
    content: bytes


Source = Upload | Path


@dataclass(frozen=True)
class ReadOptions:
    """What a user may override. None means "as found"."""

    encoding: str | None = None
    delimiter: str | None = None
    header: bool | None = None
    sheet: str | None = None
    text_columns: Sequence[str] | None = None
    label_column: str | None = None  # "" for none
    split_column: str | None = None  # "" for none
    several_labels: str = "refuse"


@dataclass
class Table:
    cells: pd.DataFrame  # all strings; the index says where in the source each row is
    found: dict[str, str] = field(default_factory=dict)  # such as {"encoding": "GB18030"}
    skipped: list[tuple[str, str, str]] = field(default_factory=list)  # (where, reason, content)
    # What a row holds beyond the last column, delimiters included, by the row's index.
    overflow: dict[str, str] = field(default_factory=dict)
    sheets: list[str] = field(default_factory=list)
    splits: pd.Series | None = None  # by row, where its file, folder or sheet is named after one
    parts: dict[str, list[str]] = field(default_factory=dict)  # each stacked part's own columns

    def __post_init__(self) -> None:
        limits.check(len(self.cells), limits.ROWS, "The number of rows", "rows")

    def column(self, name: str) -> pd.Series:
        """A column's cells. The last one also gets whatever spilled out of it."""
        cells = self.cells[name]
        if self.overflow and name == self.cells.columns[-1]:
            return cells + pd.Series(self.overflow, dtype=str).reindex(cells.index, fill_value="")
        return cells

    def describe(self) -> str:
        return " · ".join(
            f"{name.capitalize()}: {value[:100]}" for name, value in self.found.items()
        )


class AmbiguousError(TextGraphError):
    """The user must choose. `option` names the field of ReadOptions that settles it."""

    def __init__(self, message: str, option: str, choices: Sequence[str]) -> None:
        super().__init__(message)
        self.option, self.choices = option, list(choices)


def stack(parts: dict[str, Table], splits: dict[str, str]) -> Table:
    """Tables with the same columns as one. `splits` gives each part's split, by its name."""
    (first_name, first), *others = parts.items()
    if not others:
        return first
    spelled = {name.lower(): name for name in first.cells.columns}
    whole = Table(first.cells, first.found)
    frames, row_splits = [], []
    for name, part in parts.items():
        own = part.cells.columns
        names = [
            c if c in first.cells or spelled.get(c.lower()) in own else spelled.get(c.lower(), c)
            for c in own
        ]
        cells = part.cells.set_axis(names, axis=1)
        if part.found.get("header") == "none" and _longest(cells) != _longest(first.cells):
            raise TextGraphError(f"{name} has its texts in another column than {first_name} has.")
        frames.append(cells.rename(index=f"{name}, ".__add__))
        within = (
            part.splits if part.splits is not None and splits[name] == "train" else splits[name]
        )
        row_splits.append(pd.Series(within, cells.index, dtype=str).rename(f"{name}, ".__add__))
        whole.skipped += [(f"{name}, {where}", why, row) for where, why, row in part.skipped]
        whole.overflow |= {f"{name}, {where}": rest for where, rest in part.overflow.items()}
        whole.parts[name] = names
    return replace(whole, cells=pd.concat(frames).fillna(""), splits=pd.concat(row_splits))


def _longest(cells: pd.DataFrame) -> str:
    return max(cells.columns, key=lambda name: cells[name].str.len().sum())
