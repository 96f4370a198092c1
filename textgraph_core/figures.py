"""Printing figures: sums that hold as printed, and lists that count what they leave out."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from textgraph_core.translation import Phrase, enumerated
from textgraph_core.translation.terms import term

if TYPE_CHECKING:
    from textgraph_core.arrays import Floats

SNIPPET_CHARACTERS = 300


def percent(share: float) -> str:
    """Never a flat 100 %, which no model can know."""
    return ">99%" if share >= 0.995 else "<1%" if share < 0.005 else f"{share:.0%}"


def counted(count: int, noun: str) -> str:
    return Phrase(*count_templates(noun), count=count)


def count_templates(noun: str) -> tuple[str, str]:
    return f"{{count:,}} {noun}", f"{{count:,}} {noun}s"


def documents_in(split: str, count: int) -> str:
    """Such as "126 test documents"."""
    return Phrase(
        "{count:,} {split} document", "{count:,} {split} documents", count=count, split=term(split)
    )


def listed(names: Sequence[str], most: int = 5) -> str:
    """Such as "a, b and c". Those beyond `most` are counted."""
    if len(names) > most:
        return Phrase(
            "{names} and {rest:,} more", names=enumerated(names[:most]), rest=len(names) - most
        )
    if len(names) < 2:
        return enumerated(names)
    return Phrase(
        "{names} and {last}",
        context="the end of a list",
        names=enumerated(names[:-1]),
        last=names[-1],
    )


def summands(parts: "Floats", decimals: int) -> "Floats":
    """`parts` rounded so that each column adds up to its own rounded sum.

    By largest remainder: each part moves by less than one unit of the last decimal.
    """
    import numpy as np  # here, so that `textgraph --help` need not wait for it

    units = np.asarray(parts, dtype=float) * 10**decimals
    floors = np.floor(units)
    short = np.rint(units.sum(axis=0)) - floors.sum(axis=0)
    rank = np.argsort(np.argsort(floors - units, axis=0, kind="stable"), axis=0)
    return (floors + (rank < short)) / 10**decimals


def duration(seconds: float) -> str:
    if seconds < 90:
        return Phrase("{seconds:.0f} s", seconds=seconds)
    return Phrase("{minutes:.0f} min", minutes=seconds / 60)


def abridged(name: str, length: int) -> str:
    """Shortened in the middle, since long names often differ only at the end."""
    return name if len(name) <= length else f"{name[: length // 2]}…{name[-(length - 1) // 2 :]}"


def shortened(content: str, length: int = SNIPPET_CHARACTERS) -> str:
    return content if len(content) <= length else content[: length - 1] + "…"
