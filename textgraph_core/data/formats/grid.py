"""From rows of cells to a table: titles, the header, empty rows and overflowing cells."""

import re
from collections import Counter
from collections.abc import Sequence

import pandas as pd

from textgraph_core.data import column_names
from textgraph_core.data.table import Table
from textgraph_core.errors import TextGraphError
from textgraph_core.text.tokens import written_forms

SAMPLE_ROWS = 2000
MAX_TITLE_ROWS = 20
MAX_NAME_LENGTH = 40
Row = tuple[str, list[str]]  # (where, cells)


def grid_table(rows: Sequence[Row], header: bool | None, delimiter: str = " ") -> Table:
    skipped = [(where, "empty row", "") for where, cells in rows if not any(map(str.strip, cells))]
    rows = [(where, cells) for where, cells in rows if any(map(str.strip, cells))]
    if not rows:
        raise TextGraphError("The file holds no rows.")
    sample = [cells for _, cells in rows[:SAMPLE_ROWS]]
    start = _first_table_row(sample)
    skipped += [
        (where, "title above the table", delimiter.join(cells)) for where, cells in rows[:start]
    ]
    rows, sample = rows[start:], sample[start:]

    if header is None:
        header = _is_header(sample[0], sample[1:])
    names = [name.strip() for name in sample[0]] if header else []
    if header:
        repeated = [where for where, cells in rows[1:] if cells == sample[0]]
        skipped += [(where, "repeats the header", delimiter.join(names)) for where in repeated]
        rows = [(where, cells) for where, cells in rows if cells != sample[0]]
    width = _width(sample, header, delimiter)
    # A row with more cells than usual has spilled, even if the last of them is empty.
    usual = max(len(sample[0]), Counter(map(len, sample)).most_common(1)[0][0])
    spilled = {
        where: cells
        for where, cells in rows
        if len(cells) > width and (len(cells) > usual or _extent(cells) > width)
    }
    overflow = {
        where: delimiter + delimiter.join(cells[width : _extent(cells)])
        for where, cells in spilled.items()
    }
    cells = pd.DataFrame(
        [(cells + [""] * width)[:width] for _, cells in rows],
        index=[where for where, _ in rows],
        columns=_distinct_names(names, width),
        dtype=str,
    )
    return Table(cells, {"header": ", ".join(filter(None, names)) or "none"}, skipped, overflow)


def _extent(cells: list[str]) -> int:
    return max((place + 1 for place, cell in enumerate(cells) if cell.strip()), default=0)


def _filled(cells: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def _width(sample: list[list[str]], header: bool, delimiter: str) -> int:
    """The columns that are named or that most rows use. Cells beyond them spilled out of a text."""
    extents = sorted(map(_extent, sample))
    if not header:
        return max(extents[len(extents) // 10], min(2, extents[-1]) if delimiter == "\t" else 1)
    # A header that ends in empty cells may leave a real column unnamed.
    return max(_extent(sample[0]), min(len(sample[0]), extents[len(extents) // 2]))


def _first_table_row(sample: list[list[str]]) -> int:
    """Rows above the table are those before a header, or with one cell where others have more."""
    usual, _ = Counter(map(_filled, sample)).most_common(1)[0]
    for place, cells in enumerate(sample[:MAX_TITLE_ROWS]):
        if _known_names(cells) >= 2 and _is_header(cells, sample[place + 1 :]):
            return place
    if len(sample[0]) == 1 and column_names.is_one_of(sample[0][0], column_names.TEXT):
        return 0

    lone = (place for place, cells in enumerate(sample[:MAX_TITLE_ROWS]) if _filled(cells) > 1)
    first = next(lone, 0) if usual > 1 else 0
    # Without a header, a lone cell in the place of a text may be an unlabelled document.
    return first if _is_header(sample[first], sample[first + 1 :]) or len(sample[0]) == 1 else 0


def _is_header(first: list[str], others: list[list[str]]) -> bool:
    cells = [cell.strip() for cell in first]
    if len(cells) > 1 and [cell for cell in cells if cell] == list(map(str, range(_filled(cells)))):
        return _filled(cells) > 1  # pandas' default names
    if _known_names(cells) == _filled(cells):
        return True
    for place, cell in enumerate(cells):
        column = {row[place].strip().lower() for row in others if place < len(row) and row != first}
        if cell and cell.lower() in column:
            return False
    if _known_names(cells) >= 2:
        return True
    if any(re.fullmatch(r"[-+\d.,]+", cell) for cell in cells):
        return False
    if _known_names(cells):
        return all(len(cell) <= MAX_NAME_LENGTH for cell in cells)
    # What is left: names that we do not know, or a first document whose label occurs only once.
    like_names = all(
        len(cell) <= MAX_NAME_LENGTH and len(written_forms(cell.replace("_", ""))) <= 2
        for cell in cells
    )
    lengths = sorted(max(map(len, row)) for row in others)
    shorter = bool(lengths) and max(map(len, cells)) < lengths[len(lengths) // 2]
    return like_names and shorter and (_filled(cells) > 1 or "_" in cells[0])


def _known_names(cells: list[str]) -> int:
    return sum(column_names.is_one_of(cell, column_names.KNOWN) for cell in cells)


def _distinct_names(names: list[str], width: int) -> list[str]:
    """Unnamed columns are called by their number, and so is the second of two with one name."""
    distinct: list[str] = []
    for number, name in enumerate((names + [""] * width)[:width], start=1):
        distinct.append(f"{name or 'column'} {number}" if not name or name in distinct else name)
    return distinct
