"""How a row differs from those around it. That is what tells a header or a total from the data."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from textgraph_core.text.tokens import written_forms

SAMPLE_ROWS, MOST_COLUMNS = 1000, 40
MAX_LABEL_LENGTH = 60
_NUMBER = re.compile(r"[-+(]?[$€£¥]?\s?\d[\d\s.,:/TZ+-]*[%€)]?")
_CODE = re.compile(r"[!-~]*\d[!-~]*")  # such as R12 or doc-7
_ASKING = ("?", ":", "？", "：")


def kind_of(cell: str) -> str:
    return "number" if _NUMBER.fullmatch(cell) else "code" if _CODE.fullmatch(cell) else "words"


@dataclass(frozen=True)
class Column:
    cells: list[str]  # the filled ones, in lower case
    counts: Counter[str]
    kind: str | None  # that nine cells in ten have
    is_full: bool

    @staticmethod
    def of(cells: Sequence[str]) -> "Column":
        filled = [cell.strip().lower() for cell in cells if cell.strip()]
        kinds = Counter(kind_of(cell[:100]) for cell in filled)
        usual = (kind for kind, count in kinds.items() if count >= 0.9 * len(filled) - 1)
        kind = max(usual, key=kinds.__getitem__, default=None)
        return Column(filled, Counter(filled), kind, len(filled) >= 0.9 * len(cells) - 1 > -1)

    @property
    def is_labels(self) -> bool:
        short = sum(map(len, self.cells)) <= MAX_LABEL_LENGTH * len(self.cells)
        return short and 0 < len(self.counts) <= 0.7 * len(self.cells)

    def compare(self, cell: str) -> str | None:
        """Either "like", or the way in which `cell` is out of place. None if nothing shows."""
        cell = cell.strip().lower()
        if not cell or not self.cells:
            return None
        kind = kind_of(cell[:100])
        if self.is_labels and cell in self.counts:
            return "like"
        if self.kind == "number":
            return "like" if kind == "number" else "not a number"
        if self.kind == "code":
            return "not a code" if kind == "words" else "like"
        if self.is_labels:
            # Where many labels occur once, one more of them is no surprise.
            once = sum(count == 1 for count in self.counts.values())
            return "new label" if once <= max(1, len(self.cells) // 50) else None
        if cell.endswith(_ASKING) and not any(other.endswith(_ASKING) for other in self.cells):
            return "asks"
        lengths = sorted(map(len, self.cells))
        is_short = len(cell) < 0.75 * lengths[len(lengths) // 100]
        return "short" if is_short and len(written_forms(cell)) <= 4 else None

    def has_room_for(self, cell: str) -> bool:
        """Whether `cell` is about as long as some of these."""
        lengths = sorted(map(len, self.cells)) or [0]
        return 0.75 * lengths[len(lengths) // 10] <= len(cell.strip()) <= 1.5 * lengths[-1]


def columns_of(rows: Sequence[list[str]], width: int) -> list[Column]:
    """From the first rows and an even spread of the others, since a file may be sorted."""
    sample = [*rows[:20], *rows[20 :: 1 + len(rows) // SAMPLE_ROWS]]
    return [
        Column.of([row[place] if place < len(row) else "" for row in sample])
        for place in range(min(width, MOST_COLUMNS))
    ]


def differences(cells: list[str], columns: list[Column]) -> Counter[str]:
    """How many cells are "like" their column, leave a "gap" in it, or differ in each way."""
    padded = cells + [""] * len(columns)
    found = (
        column.compare(cell) if cell.strip() else "gap" * column.is_full
        for cell, column in zip(padded, columns, strict=False)
    )
    return Counter(filter(None, found))


def unlike(found: Counter[str]) -> int:
    return found.total() - found["like"] - found["gap"]
