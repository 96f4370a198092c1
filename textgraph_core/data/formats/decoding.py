"""Bytes to text."""

import chardet

from textgraph_core.errors import TextGraphError


def decode(content: bytes, name: str, encoding: str | None = None) -> tuple[str, str]:
    """The text, with Unix line ends, and the encoding that it was read in."""
    encoding = (
        encoding
        or chardet.detect(content, max_bytes=len(content) or 1, prefer_superset=True)["encoding"]
    )
    if encoding is None:
        raise TextGraphError(f"{name} is not a text file, nor any other format that can be read.")
    try:
        text = content.decode(encoding)
    except LookupError:
        raise TextGraphError(f"There is no encoding called {encoding!r}.") from None
    except UnicodeError as error:
        raise TextGraphError(
            f"{name} cannot be read as {encoding} ({error}). Choose its encoding."
        ) from None
    return unix_lines(text.removeprefix("\ufeff")), encoding


def unix_lines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")
