"""Editing the sheets of an .xlsx file. All other parts, such as charts, keep their very bytes.

Libraries that load a whole workbook and save it again drop charts and the values of formulas.
"""

import io
import posixpath
import re
import zipfile
from collections.abc import Container, Iterator, Mapping
from functools import cache
from itertools import islice
from typing import Any

from lxml import etree
from xlsxwriter.utility import xl_cell_to_rowcol, xl_range, xl_rowcol_to_cell

Element = Any
_PARSER = etree.XMLParser(resolve_entities=False, huge_tree=True)
_UNWRITABLE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


def is_xlsx(content: bytes) -> bool:
    file = io.BytesIO(content)
    return zipfile.is_zipfile(file) and "xl/workbook.xml" in zipfile.ZipFile(file).namelist()


def has_macros(content: bytes) -> bool:
    """Excel opens such a file only under the name .xlsm."""
    types = (
        zipfile.ZipFile(io.BytesIO(content)).read("[Content_Types].xml")
        if is_xlsx(content)
        else b""
    )
    return b"macroEnabled" in types


def bold_rows(content: bytes, title: str, among: int) -> set[int]:
    """Those of a sheet's first rows in which every filled cell is bold."""
    archive = zipfile.ZipFile(io.BytesIO(content))
    if "xl/styles.xml" not in archive.namelist():
        return set()
    styles: Element = etree.fromstring(archive.read("xl/styles.xml"), _PARSER)
    marks = (font.find("{*}b") for font in styles.iterfind("{*}fonts/{*}font"))
    fonts = {
        str(n) for n, b in enumerate(marks) if b is not None and b.get("val") not in ("0", "false")
    }
    formats = enumerate(styles.iterfind("{*}cellXfs/{*}xf"))
    bold = {str(number) for number, style in formats if style.get("fontId") in fonts}
    with archive.open(sheet_parts(archive)[title]) as xml:
        rows = islice(etree.iterparse(xml, tag="{*}row", resolve_entities=False), among)
        return {
            int(row.get("r", 0))
            for _, row in rows
            if all(c.get("s") in bold for c in row if len(c))
        }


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


def table_parts(archive: zipfile.ZipFile, sheet_part: str) -> list[str]:
    """The names of the XML of a sheet's Excel tables."""
    folder, file = posixpath.split(sheet_part)
    if (name := f"{folder}/_rels/{file}.rels") not in archive.namelist():
        return []
    links = etree.fromstring(archive.read(name), _PARSER)
    targets = (
        str(link.get("Target")) for link in links if str(link.get("Type")).endswith("/table")
    )
    return [posixpath.normpath(posixpath.join(folder, target)).lstrip("/") for target in targets]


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


def _corners(cells: str) -> list[tuple[int, int]]:
    """(row from 1, column from 0) of a range's first and last cell."""
    first, _, last = cells.partition(":")
    return [(row + 1, column) for row, column in map(xl_cell_to_rowcol, (first, last or first))]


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
        """Of the cells in `rows` that are filled, or that a merged cell hides."""
        merged = (_corners(m.get("ref")) for m in self.root.iterfind("{*}mergeCells/{*}mergeCell"))
        ends = [end for (top, _), end in merged if top in rows] + self.filled()
        return max((column for row, column in ends if row in rows), default=-1)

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
        if like is None and old is not None and old.get("t") == "b" and value in ("True", "False"):
            cell.set("t", "b")
            etree.SubElement(cell, f"{self.namespace}v").text = str(int(value == "True"))
        elif isinstance(value, str) and not (was_number and re.fullmatch(r"0|-?[1-9]\d*", value)):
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

    def extend(self, heading_row: int, first_column: int, names: list[str]) -> None:
        """Take the new columns into the filter or Excel table beside them, so that they sort along.

        The root is a sheet or a table.
        """
        ranges = [self.root] * ("ref" in self.root.attrib) + self.root.findall("{*}autoFilter")
        for element in ranges:
            (top, left), (bottom, right) = _corners(element.get("ref"))
            if (top, right + 1) != (heading_row, first_column):
                return
            corners = (top - 1, left, bottom - 1, right + len(names))
            element.set("ref", xl_range(*corners))
        for columns in self.root.iterfind("{*}tableColumns"):
            first_id = 1 + max(int(column.get("id")) for column in columns)
            for number, name in enumerate(names, first_id):
                etree.SubElement(columns, columns[0].tag, id=str(number), name=name)
            columns.set("count", str(len(columns)))

    def to_bytes(self) -> bytes:
        return etree.tostring(self.root, xml_declaration=True, encoding="UTF-8", standalone=True)
