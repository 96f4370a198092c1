"""fastText lines: `__label__NAME` and the text."""

import re

from textgraph_core.data.layouts.lines import first_lines, line_table
from textgraph_core.data.table import LABEL_SEPARATOR, ReadOptions, Table

MARK = "__label__"
# Several labels may have a space between them, a comma, or nothing.
_LABELS = re.compile(rf"(?<!\S)(?:{MARK}[^\s,]+,?)+")


def read(text: str, options: ReadOptions) -> Table | None:
    lines = first_lines(text)
    if 2 * sum(bool(_cells(line)[0]) for line in lines) <= len(lines):
        return None
    return line_table(text, "fastText", ["label", "text"], _cells)


def _cells(line: str) -> tuple[str, str]:
    if line.startswith(f'"{MARK}') and line.endswith('"'):  # it was saved by a CSV writer
        line = line[1:-1].replace('""', '"')
    labels = "".join(_LABELS.findall(line)).replace(",", "").split(MARK)[1:]
    return LABEL_SEPARATOR.join(labels), _LABELS.sub("", line).strip()
