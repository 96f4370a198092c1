"""A total under a table, and the notes under that."""

from collections.abc import Sequence
from contextlib import suppress
from math import isclose

from textgraph_core.data.formats.header import Row
from textgraph_core.data.formats.row_shapes import Column, columns_of, differences, kind_of, unlike

MOST_ROWS_BELOW = 6


def rows_below(rows: Sequence[Row]) -> int:
    """How many of the last rows are not data."""
    for count in range(min(MOST_ROWS_BELOW, len(rows) - 3), 0, -1):
        total, notes = rows[-count], rows[len(rows) - count + 1 :]
        if len(total.filled) < 2 or "number" not in map(kind_of, total.filled):
            continue
        above = [row.cells for row in rows[:-count]]
        columns = columns_of(above, len(total.cells))
        if _is_total(total, above, columns) and not any(_has_label(r, columns) for r in notes):
            return count
    return 0


def _is_total(row: Row, above: list[list[str]], columns: list[Column]) -> bool:
    """It has a number that counts or sums the rows above, beside a cell that is out of place."""
    found = differences(row.cells, columns)
    sums_up = any(
        kind_of(cell.strip()) == "number" and _sums_up(cell, column, above, place)
        for place, (cell, column) in enumerate(zip(row.cells, columns, strict=False))
    )
    is_odd = unlike(found) > found["new label"] or found["gap"]
    return sums_up and bool(is_odd) and not _has_label(row, columns)


def _sums_up(cell: str, column: Column, above: list[list[str]], place: int) -> bool:
    if column.is_labels and column.kind == "words":
        return True
    with suppress(ValueError, IndexError):
        if float(cell) == len(above) and (column.kind != "number" or column.is_labels):
            return True
        return isclose(float(cell), sum(float(cells[place] or 0) for cells in above))
    return False


def _has_label(row: Row, columns: list[Column]) -> bool:
    cells = zip(row.cells, columns, strict=False)
    return any(c.is_labels and cell.strip().lower() in c.counts for cell, c in cells)
