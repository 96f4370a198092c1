"""CSV and TSV."""

import csv
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from statistics import median_high
from typing import Any

import clevercsv

from textgraph_core.data import column_names, limits
from textgraph_core.data.formats.grid import grid_table
from textgraph_core.data.formats.header import Row
from textgraph_core.data.spreadsheets import unguarded
from textgraph_core.data.table import ReadOptions, Table
from textgraph_core.errors import TextGraphError
from textgraph_core.translation import Phrase

DELIMITERS = {
    ",": Phrase("comma"),
    ";": Phrase("semicolon"),
    "\t": Phrase("tab"),
    "|": Phrase("bar"),
}
SAMPLE_LINES = 150
SAMPLE_LINE_LENGTH = 10_000
_QUOTED_CELL = re.compile(r'"(?<![^\n,;\t|]")(?:[^"]++|"")*+"(?![^\n,;\t|])')
# Apostrophes and stray marks before a comma are part of texts, but the detector would try them as
# quotes and escapes. Only a backslash before a quotation mark can be an escape.
_NEVER_SYNTAX = re.compile(r"""['~\0]|\\(?!")""")

csv.field_size_limit(limits.UNPACKED_BYTES)


def read_delimited(text: str, options: ReadOptions, *, is_table: bool) -> Table:
    """Unless its name says that it `is_table`, the file may also be one text on each line."""
    candidates = list(DELIMITERS) if options.delimiter is None else [options.delimiter]
    sample = _sample(text)
    dialect = clevercsv.Detector().detect(sample, delimiters=candidates)
    if dialect is None and is_table and options.delimiter is None:
        raise TextGraphError(
            "It is unclear what separates this file's columns. Choose the delimiter."
        )
    found = dialect and (is_table or _has_columns(sample, dialect.delimiter))
    delimiter = options.delimiter
    if delimiter is None:
        delimiter = dialect.delimiter if found else ""
    # Commas and semicolons occur in any prose, so only other files can do without quoting.
    quoted = delimiter in (",", ";") or bool(found and dialect.quotechar == '"')
    quoted = quoted and not (delimiter == "\t" and _has_stray_quotes(text))
    escaped = quoted and dialect is not None and dialect.escapechar == "\\"
    if escaped:  # the parser would drop every other backslash
        text = re.sub(r'(\\["\\])|\\', lambda found: found[1] or "\\\\", text)
    rules = {
        "delimiter": delimiter or "\0",
        "quoting": csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        "escapechar": "\\" if escaped else None,
        "skipinitialspace": sample.count(f'{delimiter} "') > sample.count("\n") / 2,
    }
    rows = list(_records(text, rules))
    if any(cell in column_names.ONLY_OURS for row in rows[:SAMPLE_LINES] for cell in row.cells):
        rows = [replace(row, cells=list(map(unguarded, row.cells))) for row in rows]
    table = grid_table(rows, options, delimiter, is_table)
    table.found["delimiter"] = DELIMITERS.get(delimiter, delimiter or Phrase("none"))
    return table


def _has_columns(sample: str, delimiter: str) -> bool:
    """Whether the lines are more than prose with commas in it: headed, numbered or labelled."""
    rows = [line.split(delimiter or "\0") for line in sample.split("\n") if line.strip()]
    split = [cells for cells in rows if len(cells) > 1]
    if delimiter == "\t" or 2 * len(split) <= len(rows):
        return delimiter == "\t"
    headed = any(column_names.is_one_of(cell, column_names.KNOWN) for cell in split[0])
    ends = ([cells[place].strip() for cells in split] for place in (0, -1))
    return headed or any(
        2 * len(set(end)) <= len(end) or all(map(str.isdigit, end)) for end in ends
    )


def _has_stray_quotes(text: str) -> bool:
    """Whether a quotation mark stays open at a line's end, though every line is a whole row."""
    lines = [line for line in text.split("\n") if line.strip()]
    is_whole = len({line.count("\t") for line in lines}) == 1
    return is_whole and any(line.count('"') % 2 for line in lines)


def _sample(text: str) -> str:
    """The first lines, and the first later ones with a quotation mark.

    The detector favours whichever reading gives more rows, so cells that span lines are folded.
    """

    lines = _QUOTED_CELL.sub('"…"', text).split("\n")
    with_quotes = (line for line in lines[SAMPLE_LINES:] if '"' in line)
    chosen = [*lines[:SAMPLE_LINES], *islice(with_quotes, SAMPLE_LINES)]
    longest = max(SAMPLE_LINE_LENGTH, 2 * median_high(map(len, chosen)))
    return _NEVER_SYNTAX.sub("", "\n".join(line for line in chosen if len(line) <= longest))


def _records(text: str, rules: dict[str, Any]) -> Iterator[Row]:
    lines = [line + "\n" for line in text.removesuffix("\n").split("\n")]
    reader = csv.reader(lines, **rules)
    first = 0
    for number, cells in enumerate(reader):
        limits.check_rows(number)
        if reader.line_num - first > 1:
            _check_quotes(lines[first : reader.line_num], first + 1, rules)
        yield Row(first + 1, f"line {first + 1}", cells)
        first = reader.line_num


def _check_quotes(lines: list[str], number: int, rules: dict[str, Any]) -> None:
    """A stray quote would otherwise swallow the rows after it without a word."""
    try:
        next(csv.reader(lines, strict=True, **rules))
    except csv.Error:
        raise TextGraphError(
            "A quotation mark on line {number} opens a cell that is not closed properly, which "
            "would swallow {count:,} more lines. Close or remove it.",
            number=number,
            count=len(lines) - 1,
        ) from None
