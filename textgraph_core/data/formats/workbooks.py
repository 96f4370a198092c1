"""Excel and OpenDocument workbooks."""

import io
import zipfile
from dataclasses import replace

from lxml.etree import XMLSyntaxError
from python_calamine import (
    CalamineError,
    CalamineWorkbook,
    MergedCellsNotSupported,
    SheetVisibleEnum,
)

from textgraph_core.data import column_names, limits
from textgraph_core.data.formats.grid import grid_table
from textgraph_core.data.formats.header import MOST_ROWS_ABOVE, Row
from textgraph_core.data.formats.stray_cells import without_strays
from textgraph_core.data.formats.typed_cells import cell_text
from textgraph_core.data.formats.xlsx import bold_rows, is_xlsx
from textgraph_core.data.original import Original, Sheet
from textgraph_core.data.splits import split_in_name
from textgraph_core.data.spreadsheets import workbook_bytes
from textgraph_core.data.table import ReadOptions, Table, stack
from textgraph_core.errors import AmbiguousError, TextGraphError
from textgraph_core.translation import Phrase

FAR = 1000  # empty rows in a run. No more of them are listed.


def read_workbook(content: bytes, name: str, options: ReadOptions) -> Table:
    try:
        if zipfile.is_zipfile(io.BytesIO(content)):
            parts = zipfile.ZipFile(io.BytesIO(content)).infolist()
            limits.check_unpacked(sum(part.file_size for part in parts), name)
        readable, strays = without_strays(content, name) if is_xlsx(content) else (content, {})
        book = CalamineWorkbook.from_filelike(io.BytesIO(readable))
        sheets, margins = {}, {}
        for title in book.sheet_names:
            rows, margins[title] = _rows(book, title)
            bold = bold_rows(readable, title, MOST_ROWS_ABOVE) if rows and is_xlsx(content) else ()
            sheets[title] = [
                replace(row, is_bold=True) if row.number in bold else row for row in rows
            ]
    except (CalamineError, zipfile.BadZipFile, XMLSyntaxError, KeyError) as error:
        raise TextGraphError(
            "{name} is not a readable workbook: {reason}", name=name, reason=error
        ) from error

    if options.sheet is not None and options.sheet not in sheets:
        raise TextGraphError(
            "{name} has no sheet {sheet!r}. It has: {names}.",
            name=name,
            sheet=options.sheet,
            names=", ".join(sheets),
        )
    filled = [title for title, rows in sheets.items() if rows]
    hidden = {
        sheet.name for sheet in book.sheets_metadata if sheet.visible != SheetVisibleEnum.Visible
    }
    chosen = [
        title for title in filled if title not in hidden and _holds_data(sheets[title])
    ] or filled
    chosen = [title for title in chosen if _is_ours(sheets[title])] or chosen
    if options.sheet is not None:
        chosen = [options.sheet]
    if not chosen:
        raise TextGraphError("{name} holds no rows.", name=name)
    splits = {title: split for title in chosen if (split := split_in_name(title))}
    if len(chosen) > 1 and len(splits) < len(chosen):
        raise AmbiguousError(
            "{name} has several sheets of data: {names}.",
            "sheet",
            chosen,
            name=name,
            names=", ".join(chosen),
        )

    tables = {title: grid_table(sheets[title], options) for title in chosen}
    placed = [
        _placed(title, part, margins[title], len(tables) > 1) for title, part in tables.items()
    ]
    table = stack(tables, splits)
    plan = table.original.plan.model_copy(update={"sheets": placed})
    table.as_saved = Original(table.original.grid, plan, content)
    table.skipped += [
        (
            f"{title}, cell {cell}",
            Phrase("stray cell far from the table"),
            "",
        )
        for title in chosen
        for cell in strays.get(title, [])
    ]
    table.found["sheet"] = ", ".join(chosen)
    if left_out := [title for title in filled if title not in chosen]:
        table.found["sheets not read"] = ", ".join(left_out)
    table.sheets = filled
    return table


def as_xlsx(content: bytes) -> bytes:
    """A workbook in another format keeps every sheet and value, but not how they look."""
    if is_xlsx(content):
        return content
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    sheets = {t: book.get_sheet_by_name(t, load_merged_cells=False) for t in book.sheet_names}
    return workbook_bytes({t: s.to_python(skip_empty_area=False) for t, s in sheets.items()})


def _rows(book: CalamineWorkbook, title: str) -> tuple[list[Row], int]:
    """From the first row and the first column that hold anything; and that column."""
    try:
        sheet = book.get_sheet_by_name(title, load_merged_cells=True)
        merged = sheet.merged_cell_ranges
    except MergedCellsNotSupported:  # OpenDocument
        sheet, merged = book.get_sheet_by_name(title, load_merged_cells=False), []
    if sheet.start is None:
        return [], 0
    left, rows, last = sheet.start[1], {}, -FAR
    for number, values in enumerate(sheet.iter_rows(), start=1):
        if values.count("") < len(values):
            last = number
        if number - last < FAR:
            rows[number] = list(map(cell_text, values))
            limits.check_rows(len(rows))
    # A cell that is merged down a column, as a label often is, holds for each of its rows.
    for (top, column), (bottom, _) in merged:
        if 0 <= column - left < len(rows.get(top + 1, ())):
            for number in filter(rows.__contains__, range(top + 2, bottom + 2)):
                rows[number][column - left] = rows[top + 1][column - left]
    return [Row(number, f"row {number}", cells) for number, cells in rows.items()], left


def _placed(title: str, table: Table, margin: int, is_stacked: bool) -> Sheet:
    plan = table.original.plan
    sheet = Sheet(
        title=title,
        heading_row=None,
        columns={name: margin + at for name, at in plan.columns.items()},
    )
    heading_row = sheet.row_of(plan.heading or "")
    return sheet.model_copy(
        update={"heading_row": heading_row, "prefix": f"{title}, " * is_stacked}
    )


def _is_ours(rows: list[Row]) -> bool:
    return any(column_names.OWN_SPLIT in row.cells for row in rows[:FAR])


def _holds_data(rows: list[Row]) -> bool:
    """A sheet of notes has next to no rows, or one column that is not headed like a text."""
    filled = [row.filled for row in rows[:FAR] if row.filled]
    is_wide = max(map(len, filled), default=0) > 1
    return len(filled) > 2 and (is_wide or column_names.is_one_of(filled[0][0], column_names.TEXT))
