"""The user's own table with new columns, as CSV or as the workbook that it came in."""

import io
import zipfile
from collections.abc import Mapping

import pandas as pd

from textgraph_core.data.formats.workbooks import as_xlsx
from textgraph_core.data.formats.xlsx import (
    SheetXml,
    has_macros,
    sheet_parts,
    table_parts,
    with_sheets,
)
from textgraph_core.data.original import Original, Sheet
from textgraph_core.data.spreadsheets import (
    EXCEL_CELL_CHARACTERS,
    TOO_LARGE,
    csv_bytes,
    workbook_bytes,
)
from textgraph_core.data.table import HEADING
from textgraph_core.errors import TextGraphError

# Cells to write, by column and place. A column or a place that the table lacks is added at its end.
Cells = Mapping[str, pd.Series]
SUFFIXES = (".xlsx", ".xlsm", ".csv")


def written(original: Original, cells: Cells, suffix: str) -> bytes:
    if suffix == ".csv":
        return csv_bytes(_filled_grid(original, cells), header=False)
    if suffix != excel_suffix(original):
        raise TextGraphError(
            "Excel would only open this workbook as {suffix}.",
            suffix=excel_suffix(original),
        )
    return _as_workbook(original, cells)


def excel_suffix(original: Original) -> str:
    return ".xlsm" if original.workbook and has_macros(original.workbook) else ".xlsx"


def _as_workbook(original: Original, cells: Cells) -> bytes:
    if original.workbook is None:
        return workbook_bytes({"Sheet1": _filled_grid(original, cells).to_numpy().tolist()})
    archive = zipfile.ZipFile(io.BytesIO(as_xlsx(original.workbook)))
    parts, edited = sheet_parts(archive), {}
    for sheet in original.plan.sheets:
        xml = edited[parts[sheet.title]] = SheetXml(archive.read(parts[sheet.title]))
        added = _new_places(original, cells) if sheet is original.plan.sheets[-1] else []
        first = _fill_sheet(xml, sheet, cells, {place: xml.add_row() for place in added})
        tables = {
            name: SheetXml(archive.read(name)) for name in table_parts(archive, parts[sheet.title])
        }
        for part in (xml, *tables.values()):
            part.extend(sheet.heading_row or 0, first, [n for n in cells if n not in sheet.columns])
        edited |= tables
    return with_sheets(archive, edited)


def _new_places(original: Original, cells: Cells) -> list[str]:
    new = (column.index.difference(original.grid.index, sort=False) for column in cells.values())
    return list(dict.fromkeys(place for places in new for place in places))


def _filled_grid(original: Original, cells: Cells) -> pd.DataFrame:
    grid, plan = original.grid, original.plan
    grid = grid[~grid[0].str.fullmatch("sep=.?")]  # Excel's hint names the old delimiter
    heading = plan.heading or HEADING
    places = [*[heading] * (plan.heading is None), *grid.index, *_new_places(original, cells)]
    grid = grid.reindex(places, fill_value="").astype(object)
    if plan.heading is None:
        grid.iloc[0, : len(plan.columns)] = list(plan.columns)
    for name, column in cells.items():
        position = plan.columns.get(name, grid.shape[1])
        if name not in plan.columns:
            grid[position] = pd.Series({heading: name}, dtype=object).reindex(places, fill_value="")
        grid.loc[column.index, position] = column
    return grid


def _fill_sheet(xml: SheetXml, sheet: Sheet, cells: Cells, added: dict[str, int]) -> int:
    """Returns the first new column."""

    def row_of(place: str) -> int | None:
        row = added.get(place) or sheet.row_of(place)
        return row if row in xml.rows else None

    rows = {
        place: row for column in cells.values() for place in column.index if (row := row_of(place))
    }
    last = max([*sheet.columns.values(), xml.last_column({*rows.values(), sheet.heading_row})])
    first = last + 1
    for name, column in cells.items():
        position = sheet.columns.get(name)
        if position is None:
            position = last = last + 1
            if sheet.heading_row:
                xml.write(sheet.heading_row, position, name, like=position - 1)
        for place, value in zip(column.index, column.tolist(), strict=True):
            if isinstance(value, str) and len(value) > EXCEL_CELL_CHARACTERS:
                raise TextGraphError(TOO_LARGE)
            if place in rows and (value != "" or name in sheet.columns):
                xml.write(rows[place], position, value)
    xml.widen(last)
    return first
