"""Columns with a mark of the author's own between them, such as `@` or `_!_`, and no quoting."""

import re
from statistics import mode

import regex

from textgraph_core.data.formats.grid import grid_table
from textgraph_core.data.formats.header import Row
from textgraph_core.data.layouts.lines import first_lines, lines_of
from textgraph_core.data.table import ReadOptions, Table
from textgraph_core.translation import Phrase

# Signs that prose seldom has. Full stops and the like beside one belong to the text.
_MARK = re.compile(r"[@#$^~=+*_:|<>\x01][@#$^~=+*_:|<>!\x01-]*")
_IN_PROSE = (":", "_", "+", "|")  # the last has quoting, so it is the CSV reader's
_LABEL = regex.compile(r"[\w &'-]{1,40}")


def read(text: str, options: ReadOptions) -> Table | None:
    lines = first_lines(text)
    mark = _proposed(lines) if options.delimiter is None else options.delimiter
    if not mark or (options.delimiter and len(mark) == 1 and mark != " "):
        return None
    # With two columns, further marks are the text's own.
    count = 1 if mark == " " else mode(line.count(mark) for line in lines)
    first, last = (len({line.split(mark)[end] for line in lines}) for end in (0, -1))
    split = str.rsplit if count == 1 and last < first else str.split
    rows = [
        Row(
            number,
            f"line {number}",
            split(line, mark, 1 if count == 1 else -1),
        )
        for number, line in enumerate(lines_of(text), start=1)
    ]
    table = grid_table(rows, options, mark)
    table.found = {
        "format": Phrase("delimited text"),
        **table.found,
        "delimiter": mark.strip() or Phrase("space"),
    }
    return table


def _proposed(lines: list[str]) -> str | None:
    """A mark that nearly every line has equally often, and that sets off a column of labels."""
    if len(lines) < 4 or 2 * sum("\t" in line for line in lines) > len(lines):
        return None
    marks = {mark for line in lines[:3] for mark in _MARK.findall(line)}.difference(_IN_PROSE)
    for mark in sorted(marks, key=lambda mark: (-len(mark), mark)):
        rows = [line.split(mark) for line in lines]
        width = mode(map(len, rows))
        rows = [cells for cells in rows if len(cells) == width]
        if (
            width > 1
            and len(rows) >= 0.9 * len(lines)
            and any(map(_are_labels, zip(*rows, strict=True)))
        ):
            return str(mark)
    return None


def _are_labels(cells: tuple[str, ...]) -> bool:
    like_labels = sum(bool(_LABEL.fullmatch(cell)) for cell in cells)
    return 2 * len(set(cells)) <= len(cells) and like_labels >= 0.9 * len(cells)
