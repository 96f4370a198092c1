"""Failures that are the user's to fix, and the words for all others."""

import errno
from collections.abc import Sequence

DISK_FULL = "The disk is full. Free some space, then try again."


class TextGraphError(ValueError):
    """A problem whose message can be shown to the user as it is."""


class AmbiguousError(TextGraphError):
    """The user must choose. `option` names the field of ReadOptions that settles it."""

    def __init__(self, message: str, option: str, choices: Sequence[str]) -> None:
        super().__init__(message)
        self.option, self.choices = option, list(choices)


class MissingError(TextGraphError):
    """A dataset, run or job that is not there."""


class DamagedError(TextGraphError):
    def __init__(self, kind: str, name: str, how: str) -> None:
        super().__init__(
            f"The {kind} {name} is damaged: {how}. Delete it, then make or import it again."
        )


def describe_failure(error: BaseException) -> str:
    """One plain sentence for any exception."""
    if isinstance(error, TextGraphError):
        return str(error)
    # Arrow and safetensors report a full disk in words only, and torch does so for memory.
    message = str(error).lower()
    if getattr(error, "errno", None) == errno.ENOSPC or "no space left" in message:
        return DISK_FULL
    if isinstance(error, MemoryError) or "out of memory" in message or "allocate memory" in message:
        return "Ran out of memory. Close other programs, or try a smaller batch size or model."
    if isinstance(error, OSError):
        return f"A file could not be read or written: {error}"
    return f"Something unexpected went wrong ({type(error).__name__}: {error})."
