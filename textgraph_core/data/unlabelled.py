"""Why a file that looks labelled came out with no labels."""

import re
from collections import Counter
from typing import Any

import pandas as pd

from textgraph_core.figures import listed
from textgraph_core.translation import Phrase

SAMPLE_ROWS = 500
_ENDS = {
    "start": re.compile(r"\A(?P<word>\w+)(?P<mark>\W+)"),
    "end": re.compile(r"(?P<mark>\W+)(?P<word>\w+)\Z"),
}


def likely_cause(texts: pd.Series, other_columns: list[str]) -> str | None:
    sample = texts.iloc[:: 1 + len(texts) // SAMPLE_ROWS].tolist()
    for end, pattern in _ENDS.items():
        near = (text[:100] if end == "start" else text[-100:] for text in sample)
        found = [match for text in near if (match := pattern.search(text))]
        words = Counter(match["word"] for match in found)
        repeated = sum(count for count in words.values() if count > 1)
        if 1 < len(words) <= len(sample) / 3 and repeated >= 0.95 * len(sample):
            mark = Counter(match["mark"] for match in found).most_common(1)[0][0]
            mark = mark.strip(" .") or " "
            facts: dict[str, Any] = {
                "count": len(words),
                "names": listed(list(words)),
                "mark": mark,
            }
            if end == "start":
                return Phrase(
                    "No row has a label, but nearly all texts start with one of {count} words "
                    "({names}). If those are the labels, set the delimiter to {mark!r} "
                    "(--delimiter).",
                    **facts,
                )
            return Phrase(
                "No row has a label, but nearly all texts end with one of {count} words "
                "({names}). If those are the labels, set the delimiter to {mark!r} (--delimiter).",
                **facts,
            )
    if other_columns:
        return Phrase(
            "No row has a label. If one of the other columns ({names}) holds it, choose that as "
            "the label column (--label-column).",
            names=listed(other_columns),
        )
    return None
