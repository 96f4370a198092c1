"""Excel and OpenDocument workbooks."""

import io
import zipfile

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from textgraph_core.data import column_names, limits
from textgraph_core.data.formats.grid import Row, grid_table
from textgraph_core.data.formats.typed_cells import cell_text
from textgraph_core.data.splits import split_in_name
from textgraph_core.data.table import AmbiguousError, ReadOptions, Table, stack
from textgraph_core.errors import TextGraphError


def read_workbook(content: bytes, name: str, options: ReadOptions) -> Table:
    try:
        if zipfile.is_zipfile(io.BytesIO(content)):
            parts = zipfile.ZipFile(io.BytesIO(content)).infolist()
            limits.check_unpacked(sum(part.file_size for part in parts), name)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = {
            title: _rows(book.get_sheet_by_name(title, load_merged_cells=True))
            for title in book.sheet_names
        }
    except (CalamineError, zipfile.BadZipFile) as error:
        raise TextGraphError(f"{name} is not a readable workbook: {error}") from error

    if options.sheet is not None and options.sheet not in sheets:
        raise TextGraphError(f"{name} has no sheet {options.sheet!r}. It has: {', '.join(sheets)}.")
    filled = [title for title, rows in sheets.items() if rows]
    hidden = {
        sheet.name for sheet in book.sheets_metadata if sheet.visible != SheetVisibleEnum.Visible
    }
    chosen = [
        title for title in filled if title not in hidden and _holds_data(sheets[title])
    ] or filled
    if options.sheet is not None:
        chosen = [options.sheet]
    if not chosen:
        raise TextGraphError(f"{name} holds no rows.")
    splits = {title: split for title in chosen if (split := split_in_name(title))}
    if len(chosen) > 1 and len(splits) < len(chosen):
        raise AmbiguousError(
            f"{name} has several sheets of data: {', '.join(chosen)}.", "sheet", chosen
        )

    table = stack({title: grid_table(sheets[title], options.header) for title in chosen}, splits)
    table.found["sheet"] = ", ".join(chosen)
    if left_out := [title for title in filled if title not in chosen]:
        table.found["sheets not read"] = ", ".join(left_out)
    table.sheets = filled
    return table


def _rows(sheet: CalamineSheet) -> list[Row]:
    grid = [list(map(cell_text, row)) for row in sheet.to_python()]
    top, left = sheet.start or (0, 0)
    # A cell that is merged down a column, as a label often is, holds for each of its rows.
    for (first, column), (last, _) in sheet.merged_cell_ranges or []:
        rows = grid[max(first - top, 0) : last - top + 1]
        if first >= top and rows and 0 <= column - left < len(rows[0]):
            for row in rows:
                row[column - left] = rows[0][column - left]
    return [(f"row {number}", row) for number, row in enumerate(grid, start=top + 1)]


def _holds_data(rows: list[Row]) -> bool:
    """A sheet of notes has next to no rows, or one column that is not headed like a text."""
    first = rows[0][1]
    return len(rows) > 2 and (len(first) > 1 or column_names.is_one_of(first[0], column_names.TEXT))
