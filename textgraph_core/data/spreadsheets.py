"""Tables as files that Excel opens correctly, and in which text stays text."""

import io
import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import date, datetime, time, timedelta
from typing import Any

import pandas as pd

from textgraph_core.errors import TextGraphError
from textgraph_core.translation import Phrase

EXCEL_CELL_CHARACTERS = 32_767
EXCEL_ROWS = 1_048_575
EXCEL_TITLE_CHARACTERS = 31
TOO_LARGE = Phrase("Excel would cut this table short. Save it as CSV.")
_TIMES = {
    date: "yyyy-mm-dd",
    datetime: "yyyy-mm-dd hh:mm:ss",
    time: "hh:mm:ss",
    timedelta: "[h]:mm:ss",
}


# Apostrophes of its own count too, or taking the guard off again could not be exact.
_FORMULA_START = r"'*\s*[-=+@]"
_NUMBER = r"[-+]\d*\.?\d+"


def csv_bytes(table: pd.DataFrame, header: bool = True) -> bytes:
    """UTF-8 with the mark that Excel needs. A text that could run as a formula gets a leading '."""

    def guarded(cell: Any) -> Any:
        cell = "; ".join(cell) if isinstance(cell, list) else cell
        risky = isinstance(cell, str) and re.match(_FORMULA_START, cell)
        return f"'{cell}" if risky and not re.fullmatch(_NUMBER, cell) else cell

    inert = table.rename(columns=guarded).apply(
        lambda c: c if pd.api.types.is_numeric_dtype(c) else c.map(guarded)
    )
    return inert.to_csv(index=False, header=header, lineterminator="\r\n").encode("utf-8-sig")


def unguarded(cell: str) -> str:
    """A cell that `csv_bytes` wrote, as it was before."""
    return cell[1:] if cell.startswith("'") and re.match(_FORMULA_START, cell[1:]) else cell


def fits_workbook(table: pd.DataFrame) -> bool:
    lengths = (table[name].astype(str).str.len().max() for name in table)
    return len(table) <= EXCEL_ROWS and not any(
        length > EXCEL_CELL_CHARACTERS for length in lengths
    )


def workbook_bytes(sheets: Mapping[str, Iterable[Sequence[Any]]]) -> bytes:
    """An .xlsx file from each sheet's rows. Every text is stored as a string, exactly as it is."""
    import xlsxwriter

    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"in_memory": True, "remove_timezone": True}) as book:
        styles = {kind: book.add_format({"num_format": code}) for kind, code in _TIMES.items()}
        for title, rows in sheets.items():
            sheet = book.add_worksheet(title[:EXCEL_TITLE_CHARACTERS])
            for row, cells in enumerate(rows):
                for column, cell in enumerate(cells):
                    if pd.isna(cell) or cell == "":
                        continue
                    write = sheet.write_string if isinstance(cell, str) else sheet.write
                    if write(row, column, cell, styles.get(type(cell))):  # its code for a limit
                        raise TextGraphError(TOO_LARGE)
    return buffer.getvalue()
