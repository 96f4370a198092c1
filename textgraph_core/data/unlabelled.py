"""Why a file that looks labelled came out with no labels."""

import re
from collections import Counter

import pandas as pd

from textgraph_core.figures import listed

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
            return (
                f"No row has a label, but nearly all texts {end} with one of {len(words)} words "
                f"({listed(list(words))}). If those are the labels, set the delimiter to "
                f"{mark!r} (--delimiter)."
            )
    if other_columns:
        return (
            f"No row has a label. If one of the other columns ({listed(other_columns)}) holds it, "
            "choose that as the label column (--label-column)."
        )
    return None
