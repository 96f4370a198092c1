"""What the layouts with one document on each line share."""

from collections.abc import Callable, Sequence

import pandas as pd

from textgraph_core.data.table import Table
from textgraph_core.translation import Phrase


def lines_of(text: str) -> list[str]:
    return text.removesuffix("\n").split("\n")


def first_lines(text: str) -> list[str]:
    """Some lines that are not empty, enough to recognise a layout by."""
    return [line for line in text[:200_000].split("\n", 300)[:300] if line.strip()]


def line_table(
    text: str, kind: str, columns: Sequence[str], cells_of: Callable[[str], Sequence[str]]
) -> Table:
    lines = {f"line {number}": line for number, line in enumerate(lines_of(text), start=1)}
    rows = {place: cells_of(line) for place, line in lines.items() if line.strip()}
    return Table(
        pd.DataFrame(list(rows.values()), list(rows), list(columns), dtype=str),
        {"format": kind},
        [(place, Phrase("empty row"), "") for place in lines if place not in rows],
    )
