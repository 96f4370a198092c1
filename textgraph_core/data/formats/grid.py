"""From rows of cells to a table. Each row that is not data is skipped with its reason."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

import pandas as pd

from textgraph_core.data.formats.header import Row, continues_header, find_header
from textgraph_core.data.formats.totals import rows_below
from textgraph_core.data.original import Original, Plan
from textgraph_core.data.table import ReadOptions, Table
from textgraph_core.errors import TextGraphError
from textgraph_core.translation import Phrase

SAMPLE_ROWS = 2000
MOST_EMPTY_ROWS = 20  # in a run; a longer one is listed once


def grid_table(
    rows: Sequence[Row], options: ReadOptions, delimiter: str | None = None, is_table: bool = True
) -> Table:
    """Only with a `delimiter` can a text have spilled into the cells after its own."""
    is_filled = [any(map(str.strip, row.cells)) for row in rows]
    filled = [row for row, has_cells in zip(rows, is_filled, strict=True) if has_cells]
    if not filled:
        raise TextGraphError("The file holds no rows.")
    header = _header(filled, options, is_table)
    reasons = dict(_not_data(filled, header))
    data = [row for row in filled if row.place not in reasons and row is not header]
    joint = delimiter or " "
    skipped = [
        *_empty_rows(rows, is_filled),
        *((r.place, reasons[r.place], joint.join(r.cells)) for r in filled if r.place in reasons),
    ]

    width = _width(header, data, delimiter)
    # A row with more cells than usual has spilled, even if the last of them is empty.
    lengths = Counter(len(row.cells) for row in data[:SAMPLE_ROWS])
    usual = max(
        len(header.cells) if header else 0, max(lengths, key=lengths.__getitem__, default=0)
    )
    beyond = {
        row.place: joint.join(row.cells[width : _extent(row.cells)])
        for row in filled
        if len(row.cells) > width and (len(row.cells) > usual or _extent(row.cells) > width)
    }
    grid = pd.DataFrame(
        [(row.cells + [""] * width)[:width] for row in rows], [row.place for row in rows], dtype=str
    )
    headings = [cell.strip() for cell in header.cells] if header else []
    names = _distinct_names(headings, width)
    cells = grid.loc[[row.place for row in data]].set_axis(names, axis=1)
    if beyond:
        grid[width] = pd.Series(beyond, dtype=str).reindex(grid.index, fill_value="")
    plan = Plan(
        heading=header.place if header else None,
        columns={name: place for place, name in enumerate(names)},
    )
    return Table(
        cells,
        {"header": ", ".join(filter(None, headings)) or Phrase("none")},
        skipped,
        overflow={row.place: joint + beyond[row.place] for row in data if row.place in beyond},
        unnamed=_unnamed(cells, _extent(headings)) if header and delimiter else [],
        delimiter=delimiter or "",
        as_saved=Original(grid, plan),
    )


def _header(rows: list[Row], options: ReadOptions, is_table: bool) -> Row | None:
    if options.header is False or options.header_row == 0:
        return None
    if options.header_row is None:
        return find_header(rows, is_table, surely=bool(options.header))
    if header := next((row for row in rows if row.number == options.header_row), None):
        return header
    raise TextGraphError(
        "Row {number} is empty or missing, so it is not the header.",
        number=options.header_row,
    )


def _not_data(rows: list[Row], header: Row | None) -> Iterator[tuple[str, str]]:
    if header:
        start = rows.index(header)
    else:  # a lone cell in the place of a text may be an unlabelled document, but not a lone line
        start = next((at for at, row in enumerate(rows[:SAMPLE_ROWS]) if len(row.cells) > 1), 0)
        start *= 2 * sum(len(row.cells) > 1 for row in rows) > len(rows)
    yield from ((row.place, Phrase("title above the table")) for row in rows[:start])
    rows = rows[start + bool(header) :]
    if header:
        yield from (
            (row.place, Phrase("repeats the header")) for row in rows if row.cells == header.cells
        )
        if len(rows) > 3 and continues_header(rows[0], rows[1:]):
            yield rows[0].place, Phrase("part of the header")
    below = rows[len(rows) - rows_below(rows) :]
    yield from ((row.place, Phrase("total or note below the table")) for row in below)


def _empty_rows(rows: Sequence[Row], is_filled: list[bool]) -> Iterator[tuple[str, str, str]]:
    for has_cells, pairs in groupby(zip(rows, is_filled, strict=True), key=lambda pair: pair[1]):
        places = [] if has_cells else [row.place for row, _ in pairs]
        if len(places) > MOST_EMPTY_ROWS:
            places = [f"{places[0]} to {places[-1]}"]
        yield from ((place, Phrase("empty row"), "") for place in places)


def _extent(cells: list[str]) -> int:
    return next((place for place in range(len(cells), 0, -1) if cells[place - 1].strip()), 0)


def _width(header: Row | None, data: list[Row], delimiter: str | None) -> int:
    """How many columns there are. In delimited text, cells beyond them spilled out of a text."""
    if header and _extent(header.cells) == len(header.cells) and delimiter is not None:
        return len(header.cells)
    if header or delimiter is None:
        rows = [*([header] if header else []), *data]
        most = len(header.cells) if header and delimiter is not None else None
        return max(_extent(row.cells[:most]) for row in rows)
    extents = sorted(_extent(row.cells) for row in data[:SAMPLE_ROWS])
    return max(extents[len(extents) // 10], min(2, extents[-1]) if delimiter == "\t" else 1)


def _unnamed(cells: pd.DataFrame, named: int) -> list[str]:
    """The columns after the last that has a name or is mostly filled."""
    while named < cells.shape[1] and (cells.iloc[:, named] != "").mean() >= 0.5:
        named += 1
    return list(cells.columns[named:])


def _distinct_names(names: list[str], width: int) -> list[str]:
    """Unnamed columns are called by their number, and so is the second of two with one name."""
    distinct: dict[str, None] = {}
    for number, name in enumerate((names + [""] * width)[:width], start=1):
        distinct[f"{name or 'column'} {number}" if not name or name in distinct else name] = None
    return list(distinct)
