"""How large an input may be. .streamlit/config.toml repeats the limit on a file."""

from textgraph_core.errors import TextGraphError

MEGABYTE = 1024 * 1024
FILE_BYTES = 500 * MEGABYTE
UNPACKED_BYTES = 1000 * MEGABYTE
ROWS = 1_000_000
LABELS = 1_000
DOCUMENT_CHARACTERS = 1_000_000


def check(amount: int, limit: int, subject: str, unit: str) -> None:
    if amount > limit:
        scale = MEGABYTE if unit == "MB" else 1
        raise TextGraphError(f"{subject} is over the limit of {limit // scale:,} {unit}.")


def check_unpacked(size: int, name: str) -> None:
    check(size, UNPACKED_BYTES, f"Unpacked, {name}", "MB")
