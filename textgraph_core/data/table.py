"""A file's contents as cells of text, before any column has a meaning."""

from collections.abc import Sequence
from dataclasses import dataclass, field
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

    def __post_init__(self) -> None:
        limits.check(len(self.cells), limits.ROWS, "The number of rows", "rows")


class AmbiguousError(TextGraphError):
    """The user must choose. `option` names the field of ReadOptions that settles it."""

    def __init__(self, message: str, option: str, choices: Sequence[str]) -> None:
        super().__init__(message)
        self.option, self.choices = option, list(choices)


def stack(parts: dict[str, Table], splits: dict[str, str] | None = None) -> Table:
    """Tables with the same columns as one. `splits` gives each part's split, by its name."""
    (first_name, first), *_ = parts.items()
    columns = {name.lower(): name for name in first.cells.columns}
    frames = []
    skipped: list[tuple[str, str, str]] = []
    overflow: dict[str, str] = {}
    for name, part in parts.items():
        cells = part.cells.rename(columns=lambda column: columns.get(column.lower(), column))
        if not set(cells.columns) & set(first.cells.columns):
            raise TextGraphError(f"{name} and {first_name} have no column in common.")
        cells = cells.set_axis([f"{name}, {where}" for where in cells.index])
        frames.append(
            cells.assign(**{columns.get("split", "split"): splits[name]}) if splits else cells
        )
        skipped += [(f"{name}, {where}", why, row) for where, why, row in part.skipped]
        overflow |= {f"{name}, {where}": rest for where, rest in part.overflow.items()}
    return Table(pd.concat(frames).fillna(""), first.found, skipped, overflow)
