"""Failures that are the user's to fix, and the words for all others."""

import errno
import re
from collections.abc import Sequence
from typing import Any

from textgraph_core.translation import Phrase
from textgraph_core.translation.terms import term

# Arrow, safetensors and torch report these in words only. Windows translates its own words, but not
# their numbers.
_FULL_DISK = r"no space left|error 112\b"
_NO_MEMORY = (
    r"out of memory|(allocate|not enough) memory|bad.alloc|alloc_failed"
    r"|(winerror|os error) (8|14|1455)\b"
)
DISK_FULL = Phrase("The disk is full. Free some space, then try again.")


class TextGraphError(ValueError):
    """A problem whose `message` can be shown to the user. It is made as a Phrase is."""

    def __init__(self, template: str, /, **values: Any) -> None:
        self.message = template if isinstance(template, Phrase) else Phrase(template, **values)
        super().__init__(self.message)


class AmbiguousError(TextGraphError):
    """The user must choose. `option` names the field of ReadOptions that settles it."""

    def __init__(self, template: str, option: str, choices: Sequence[str], **values: Any) -> None:
        super().__init__(template, **values)
        self.option, self.choices = option, list(choices)


class MissingError(TextGraphError):
    """A dataset, run or job that is not there."""


class DamagedError(TextGraphError):
    def __init__(self, kind: str, name: str, how: str) -> None:
        super().__init__(
            Phrase(
                "The {kind} {name} is damaged: {how!s}. Delete it, then make or import it again.",
                kind=term(kind),
                name=name,
                how=how,
            )
        )


def describe_failure(error: BaseException) -> str:
    """One plain sentence for any exception."""
    if isinstance(error, TextGraphError):
        return error.message
    message = str(error).lower()
    if getattr(error, "errno", None) == errno.ENOSPC or re.search(_FULL_DISK, message):
        return DISK_FULL
    if isinstance(error, MemoryError) or re.search(_NO_MEMORY, message):
        return Phrase(
            "Ran out of memory. Close other programs, or try a smaller batch size or model."
        )
    if isinstance(error, OSError):
        return Phrase("A file could not be read or written: {reason}", reason=str(error))
    return Phrase(
        "Something unexpected went wrong ({kind}: {reason}).",
        kind=type(error).__name__,
        reason=str(error),
    )
