"""TREC's lines: `COARSE:fine` and the text. Either can be the label, and neither is text."""

import re

from textgraph_core.data.layouts.lines import first_lines, line_table
from textgraph_core.data.table import ReadOptions, Table

_LINE = re.compile(r"(([^\W\d_]+):[^\W\d][\w-]*) (.*)")


def read(text: str, options: ReadOptions) -> Table | None:
    lines = first_lines(text)
    if options.delimiter is not None or sum(bool(_LINE.match(line)) for line in lines) < 0.9 * len(
        lines
    ):
        return None
    return line_table(text, "TREC", ["label", "fine_label", "text"], _cells)


def _cells(line: str) -> tuple[str, str, str]:
    found = _LINE.match(line)
    return (found[2], found[1], found[3]) if found else ("", "", line)
