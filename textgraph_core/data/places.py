"""Where in its file a row stands, such as "train.csv, line 7". Places are keys, so stay English."""

import re

from textgraph_core.translation import Phrase, clauses

_PLACE = re.compile(r"(?:(.*), )?(line|row|record) (\d+)", re.DOTALL)


def shown_place(place: str) -> str:
    if not (found := _PLACE.fullmatch(place)):
        return place
    within, unit, number = found[1], found[2], int(found[3])
    named = {
        "line": Phrase("line {number:d}", number=number),
        "row": Phrase("row {number:d}", number=number),
        "record": Phrase("record {number:d}", number=number),
    }
    return clauses(within, named[unit])
