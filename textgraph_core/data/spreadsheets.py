"""Tables as files that Excel opens correctly, and in which text stays text."""

import io
from typing import Any

import pandas as pd

from textgraph_core.errors import TextGraphError

EXCEL_CELL_CHARACTERS = 32_767
EXCEL_ROWS = 1_048_575


def csv_bytes(table: pd.DataFrame) -> bytes:
    """UTF-8 with the mark that Excel needs. A text that could run as a formula gets a leading '."""

    def inert(cell: Any) -> Any:
        risky = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
        return f"'{cell}" if risky and not cell[1:].replace(".", "", 1).isdigit() else cell

    guarded = table.rename(columns=inert).apply(
        lambda c: c if pd.api.types.is_numeric_dtype(c) else c.map(inert)
    )
    return guarded.to_csv(index=False, lineterminator="\r\n").encode("utf-8-sig")


def fits_workbook(table: pd.DataFrame) -> bool:
    lengths = (table[name].astype(str).str.len().max() for name in table)
    return len(table) <= EXCEL_ROWS and not any(
        length > EXCEL_CELL_CHARACTERS for length in lengths
    )


def workbook_bytes(table: pd.DataFrame) -> bytes:
    """An .xlsx file, in which every text is stored as a string exactly as it is."""
    import xlsxwriter

    if not fits_workbook(table):
        raise TextGraphError("Excel would cut this table short. Save it as CSV.")
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        for row, cells in enumerate([table.columns.tolist(), *table.to_numpy(object).tolist()]):
            for column, cell in enumerate(cells):
                if isinstance(cell, str):
                    sheet.write_string(row, column, cell)
                elif not pd.isna(cell):
                    sheet.write_number(row, column, cell)
    return buffer.getvalue()
