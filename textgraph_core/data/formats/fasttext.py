"""fastText lines: `__label__NAME` and the text."""

import re

import pandas as pd

from textgraph_core.data.table import LABEL_SEPARATOR, Table

_LABEL = re.compile(r"(?<!\S)__label__([^\s,]+),?")


def is_fasttext(text: str) -> bool:
    lines = [line for line in text[:20_000].split("\n") if line.strip()][:20]
    return 2 * sum(bool(_LABEL.search(line)) for line in lines) > len(lines)


def read_fasttext(text: str) -> Table:
    lines = {
        f"line {n}": line for n, line in enumerate(text.removesuffix("\n").split("\n"), start=1)
    }
    rows = {
        where: (LABEL_SEPARATOR.join(_LABEL.findall(line)), _LABEL.sub("", line).strip())
        for where, line in lines.items()
        if line.strip()
    }
    cells = pd.DataFrame(
        list(rows.values()), index=list(rows), columns=["label", "text"], dtype=str
    )
    return Table(cells, skipped=[(where, "empty row", "") for where in lines if where not in rows])
