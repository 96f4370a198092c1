"""How large an input may be. .streamlit/config.toml repeats the limit on a file."""

from textgraph_core.errors import TextGraphError
from textgraph_core.translation import Phrase

MEGABYTE = 1024 * 1024
FILE_BYTES = 500 * MEGABYTE
UNPACKED_BYTES = 1000 * MEGABYTE
ROWS = 1_000_000
LABELS = 1_000
DOCUMENT_CHARACTERS = 1_000_000


def check(amount: int, limit: int, subject: str, unit: str) -> None:
    if amount > limit:
        scale = MEGABYTE if unit == "MB" else 1
        raise TextGraphError(
            "{subject} is over the limit of {limit:,} {unit}.",
            subject=subject,
            limit=limit // scale,
            unit=unit,
        )


def check_rows(count: int) -> None:
    if count > ROWS:  # it is called for each row, so the phrases wait
        check(count, ROWS, Phrase("The number of rows"), Phrase("rows"))


def check_unpacked(size: int, name: str) -> None:
    check(size, UNPACKED_BYTES, Phrase("Unpacked, {name}", name=name), "MB")
