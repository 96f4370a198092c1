"""Editing the sheets of an .xlsx file. All other parts, such as charts, keep their very bytes.

Libraries that load a whole workbook and save it again drop charts and the values of formulas.
"""

import io
import re
import zipfile
from collections.abc import Container, Iterator, Mapping
from functools import cache
from typing import Any

from lxml import etree
from xlsxwriter.utility import xl_cell_to_rowcol, xl_rowcol_to_cell

Element = Any
_PARSER = etree.XMLParser(resolve_entities=False, huge_tree=True)
_UNWRITABLE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


def is_xlsx(content: bytes) -> bool:
    file = io.BytesIO(content)
    return zipfile.is_zipfile(file) and "xl/workbook.xml" in zipfile.ZipFile(file).namelist()


def sheet_parts(archive: zipfile.ZipFile) -> dict[str, str]:
    """The name of each sheet's XML in the archive, by the sheet's title."""
    book, links = (
        etree.fromstring(archive.read(name), _PARSER)
        for name in ("xl/workbook.xml", "xl/_rels/workbook.xml.rels")
    )
    targets = {link.get("Id"): str(link.get("Target")) for link in links}
    parts = {
        str(sheet.get("name")): targets[str(value)]
        for sheet in book.iterfind("{*}sheets/{*}sheet")
        for name, value in sheet.items()
        if str(name).endswith("}id")
    }
    return {title: to[1:] if to.startswith("/") else f"xl/{to}" for title, to in parts.items()}


def with_sheets(archive: zipfile.ZipFile, sheets: Mapping[str, "SheetXml"]) -> bytes:
    """The workbook with these parts replaced."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as copy:
        for name in archive.namelist():
            copy.writestr(name, sheets[name].to_bytes() if name in sheets else archive.read(name))
    return buffer.getvalue()


@cache
def _column_of(letters: str) -> int:
    return int(xl_cell_to_rowcol(f"{letters}1")[1])


class SheetXml:
    """Rows count from 1, as Excel shows them, and columns from 0."""

    def __init__(self, xml: bytes) -> None:
        self.root: Element = etree.fromstring(xml, _PARSER)
        self.namespace = self.root.tag.removesuffix("worksheet")
        self.rows: dict[int, Element] = {}
        number = 0
        for row in self.root.iterfind("{*}sheetData/{*}row"):
            number = int(row.get("r", number + 1))
            self.rows[number] = row

    def cells(self, row: int) -> Iterator[tuple[int, Element]]:
        column = -1
        for cell in self.rows[row].iterfind("{*}c"):
            letters = cell.get("r", "").rstrip("0123456789")
            column = _column_of(letters) if letters else column + 1
            yield column, cell

    def filled(self) -> list[tuple[int, int]]:
        """(row, column) of each cell with a value or a formula."""
        return [(row, at) for row in self.rows for at, cell in self.cells(row) if len(cell)]

    def last_column(self, rows: Container[int | None]) -> int:
        return max((column for row, column in self.filled() if row in rows), default=-1)

    def add_row(self) -> int:
        number = max(self.rows, default=0) + 1
        parent = self.root.find("{*}sheetData")
        self.rows[number] = etree.SubElement(parent, f"{self.namespace}row", r=str(number))
        return number

    def clear(self, row: int, column: int) -> None:
        self.rows[row].remove(dict(self.cells(row))[column])

    def write(self, row: int, column: int, value: str | float, like: int | None = None) -> None:
        """A text is stored as a string, never as a formula. `like` is a column to take after.

        The user's own formulas are never written over.
        """
        cells = dict(self.cells(row))
        if column in cells and cells[column].find("{*}f") is not None:
            return
        old = cells.get(column if like is None else like)
        cell = etree.Element(f"{self.namespace}c", r=xl_rowcol_to_cell(row - 1, column))
        if old is not None and old.get("s"):
            cell.set("s", old.get("s"))
        was_number = like is None and old is not None and len(old) and old.get("t", "n") == "n"
        if isinstance(value, str) and not (was_number and re.fullmatch(r"0|-?[1-9]\d*", value)):
            cell.set("t", "inlineStr")
            inline = etree.SubElement(cell, f"{self.namespace}is")
            text = etree.SubElement(inline, f"{self.namespace}t")
            text.set("{http://www.w3.org/XML/1998/namespace}space", "preserve")
            text.text = _UNWRITABLE.sub(lambda found: f"_x{ord(found[0]):04X}_", value)
        else:
            etree.SubElement(cell, f"{self.namespace}v").text = str(value)
        self.rows[row].attrib.pop("spans", None)
        if column in cells:
            self.rows[row].replace(cells[column], cell)
        else:
            self.rows[row].insert(sum(other < column for other in cells), cell)

    def widen(self, last_column: int) -> None:
        """Some readers stop at the range that the sheet states."""
        for dimension in self.root.iterfind("{*}dimension"):
            row, column = xl_cell_to_rowcol(dimension.get("ref").split(":")[-1])
            dimension.set(
                "ref",
                f"A1:{xl_rowcol_to_cell(max(row, max(self.rows) - 1), max(column, last_column))}",
            )

    def to_bytes(self) -> bytes:
        return etree.tostring(self.root, xml_declaration=True, encoding="UTF-8", standalone=True)
