"""Cells far from a sheet's table. The reader would fill all the space up to them with blanks."""

import io
import re
import zipfile
from itertools import pairwise

from xlsxwriter.utility import xl_cell_to_rowcol, xl_rowcol_to_cell

from textgraph_core.data.formats.xlsx import SheetXml, sheet_parts, with_sheets
from textgraph_core.errors import TextGraphError

FAR = 1000  # empty rows or columns
MOST_STRAYS = 10
LARGE_AREA, LARGEST_AREA = 200_000, 20_000_000  # in cells, of a sheet that is mostly empty


def without_strays(content: bytes, name: str) -> tuple[bytes, dict[str, list[str]]]:
    """An .xlsx file without such cells, and their addresses by sheet."""
    archive = zipfile.ZipFile(io.BytesIO(content))
    cleared = {}
    strays: dict[str, list[str]] = {}
    for title, part in sheet_parts(archive).items():
        xml = archive.read(part)
        if _stated_area(xml) <= max(LARGE_AREA, len(xml)):
            continue
        sheet = SheetXml(xml)
        near = sheet.filled()
        for axis in (0, 1):
            near, far = _parted(near, axis)
            for row, column in far:
                sheet.clear(row, column)
                strays.setdefault(title, []).append(xl_rowcol_to_cell(row - 1, column))
        cleared[part] = sheet
        rows, columns = (max((cell[axis] for cell in near), default=0) for axis in (0, 1))
        if rows * columns > max(LARGEST_AREA, len(xml)):
            raise TextGraphError(
                "The sheet {title} of {name} is mostly empty, yet reaches to the cell "
                "{cell}. Delete the cells far from its table.",
                title=title,
                name=name,
                cell=xl_rowcol_to_cell(rows - 1, columns),
            )
    return with_sheets(archive, cleared) if strays else content, strays


def _stated_area(xml: bytes) -> int:
    """By the sheet's stated range and its last cell, since not every writer states a range."""
    stated = re.findall(rb'dimension ref="(?:\w+:)?([A-Z]+\d+)"', xml[:2000])
    last = xml.rfind(b'c r="')
    ends = [
        xl_cell_to_rowcol(cell.decode())
        for cell in stated + re.findall(rb'^c r="([A-Z]+\d+)', xml[last : last + 20])
    ]
    rows, columns = (1 + max((end[axis] for end in ends), default=0) for axis in (0, 1))
    return rows * max(columns, 10)


Cells = list[tuple[int, int]]


def _parted(cells: Cells, axis: int) -> tuple[Cells, Cells]:
    """The cells before the first wide gap that has only a few after it, and those few."""
    last = sorted(cell[axis] for cell in cells)[-MOST_STRAYS - 1 :]
    edge = next((before for before, after in pairwise(last) if after - before > FAR), None)
    if edge is None:
        return cells, []
    return [c for c in cells if c[axis] <= edge], [c for c in cells if c[axis] > edge]
