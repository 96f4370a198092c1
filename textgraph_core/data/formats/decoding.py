"""Bytes to text."""

from collections.abc import Sequence

import chardet

from textgraph_core.errors import TextGraphError


def decode(
    content: bytes, name: str, encoding: str | None = None, among: Sequence[str] | None = None
) -> tuple[str, str]:
    """The text, with Unix line ends, and the encoding that it was read in."""
    encoding = (
        encoding
        or chardet.detect(
            content, max_bytes=len(content) or 1, prefer_superset=True, include_encodings=among
        )["encoding"]
    )
    if encoding is None:
        raise TextGraphError(
            "{name} is not a text file, nor any other format that can be read.", name=name
        )
    try:
        text = content.decode(encoding)
    except LookupError:
        raise TextGraphError(
            "There is no encoding called {encoding!r}.", encoding=encoding
        ) from None
    except UnicodeError as error:
        raise TextGraphError(
            "{name} cannot be read as {encoding} ({reason}). Choose its encoding.",
            name=name,
            encoding=encoding,
            reason=error,
        ) from None
    return unix_lines(text.removeprefix("\ufeff")), encoding


def language_of(content: bytes) -> str:
    """Its two-letter code, or ""."""
    return chardet.detect(content)["language"] or ""


def unix_lines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")
