"""Formats that are recognised only to be refused by name. Read as lines, they would be nonsense."""

import re

from textgraph_core.data.table import ReadOptions, Table
from textgraph_core.errors import TextGraphError
from textgraph_core.translation import Phrase

_FORMATS = {
    Phrase("Weka's ARFF format"): r"(?i)^@relation\b[\s\S]*^@attribute\b",
    Phrase("Rasa's YAML format"): r"^nlu:\s*$[\s\S]*^\s*- intent:",
    Phrase("XML or HTML"): r"(?i)\A\s*<(\?xml|!doctype|html)\b",
}


def read(text: str, options: ReadOptions) -> Table | None:
    for name, pattern in _FORMATS.items():
        if options.delimiter is None and re.search(pattern, text[:20_000], re.MULTILINE):
            raise TextGraphError(
                "This file is in {name}, which cannot be read. Save its texts and labels as CSV.",
                name=name,
            )
    return None
