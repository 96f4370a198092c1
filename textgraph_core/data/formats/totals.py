"""A total under a table, and the notes under that."""

import re
from collections.abc import Sequence
from contextlib import suppress
from math import isclose

from textgraph_core.data.formats.header import Row
from textgraph_core.data.formats.row_shapes import Column, columns_of, differences, kind_of, unlike

MOST_ROWS_BELOW = 6
COUNT_CHARACTERS = 16  # as in "60 rows in all"
_DIGITS = re.compile(r"\d[\d.,' ]*")


def rows_below(rows: Sequence[Row]) -> int:
    """How many of the last rows are not data."""
    for count in range(min(MOST_ROWS_BELOW, len(rows) - 3), 0, -1):
        total, notes = rows[-count], rows[len(rows) - count + 1 :]
        if len(total.filled) < 2 or not any(map(_DIGITS.search, total.filled)):
            continue
        above = [row.cells for row in rows[:-count]]
        columns = columns_of(above, len(total.cells))
        if _is_total(total, above, columns) and not any(_has_label(r, columns) for r in notes):
            return count
    return 0


def _is_total(row: Row, above: list[list[str]], columns: list[Column]) -> bool:
    """It has a number that counts or sums the rows above, beside a cell that is out of place."""
    found = differences(row.cells, columns)
    if not (unlike(found) > found["new label"] or found["gap"]) or _has_label(row, columns):
        return False
    return any(
        _sums_up(cell, column, above, place)
        for place, (cell, column) in enumerate(zip(row.cells, columns, strict=False))
    )


def _sums_up(cell: str, column: Column, above: list[list[str]], place: int) -> bool:
    if not _DIGITS.search(cell):
        return False
    is_count = len(cell) <= COUNT_CHARACTERS and _number(cell, ".") == len(above)
    if is_count and (column.is_labels or (column.kind == "words" and kind_of(cell) == "number")):
        return True
    cells = [row[place] for row in above if place < len(row)]
    return column.kind == "number" and any(
        isclose(_number(cell, point), sum(_number(one, point) for one in cells)) for point in ".,"
    )


def _number(cell: str, point: str) -> float:
    """The first in `cell`, without its unit and its marks between thousands; or 0."""
    found = _DIGITS.search(cell)
    digits = re.sub(rf"[^\d{point}]", "", found[0]).replace(",", ".") if found else ""
    with suppress(ValueError):
        return float(digits) * (-1 if cell.lstrip().startswith("-") else 1)
    return 0.0


def _has_label(row: Row, columns: list[Column]) -> bool:
    cells = zip(row.cells, columns, strict=False)
    return any(c.is_labels and cell.strip().lower() in c.counts for cell, c in cells)
