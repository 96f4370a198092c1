"""Printing figures: sums that hold as printed, and lists that count what they leave out."""

from collections.abc import Sequence

import numpy as np

from textgraph_core.arrays import Floats

SNIPPET_CHARACTERS = 300


def percent(share: float) -> str:
    """Never a flat 100 %, which no model can know."""
    return ">99%" if share >= 0.995 else "<1%" if share < 0.005 else f"{share:.0%}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def listed(names: Sequence[str], most: int = 5) -> str:
    """Such as "a, b and c". Those beyond `most` are counted."""
    shown = [*names[:most], *([f"{len(names) - most:,} more"] if len(names) > most else [])]
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def summands(parts: Floats, decimals: int) -> Floats:
    """`parts` rounded so that each column adds up to its own rounded sum.

    By largest remainder: each part moves by less than one unit of the last decimal.
    """
    units = np.asarray(parts, dtype=float) * 10**decimals
    floors = np.floor(units)
    short = np.rint(units.sum(axis=0)) - floors.sum(axis=0)
    rank = np.argsort(np.argsort(floors - units, axis=0, kind="stable"), axis=0)
    return (floors + (rank < short)) / 10**decimals


def duration(seconds: float) -> str:
    return f"{seconds:.0f} s" if seconds < 90 else f"{seconds / 60:.0f} min"


def abridged(name: str, length: int) -> str:
    """Shortened in the middle, since long names often differ only at the end."""
    return name if len(name) <= length else f"{name[: length // 2]}…{name[-(length - 1) // 2 :]}"


def shortened(content: str, length: int = SNIPPET_CHARACTERS) -> str:
    return content if len(content) <= length else content[: length - 1] + "…"
