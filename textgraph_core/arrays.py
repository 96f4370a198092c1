"""Array types and idioms for ragged data."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Flags = NDArray[np.bool_]


def offsets_of(lengths: Ints) -> Ints:
    """Where each run starts, then the total: [2, 0, 3] gives [0, 2, 2, 5]."""
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


def rank_within(sorted_groups: Ints) -> Ints:
    """Each item's place in its group: [4, 4, 7, 7, 7] gives [0, 1, 0, 1, 2]."""
    starts = offsets_of(np.bincount(sorted_groups))
    return np.arange(len(sorted_groups)) - starts[sorted_groups]


def places_of_runs(offsets: Ints, runs: Ints) -> Ints:
    """The places of some runs' items: offsets [0, 2, 2, 5] and runs [2, 0] give [2, 3, 4, 0, 1]."""
    lengths = np.diff(offsets)[runs]
    starts = offsets_of(lengths)
    return np.arange(starts[-1]) + np.repeat(offsets[runs] - starts[:-1], lengths)


def quantised(rows: Floats) -> tuple[Ints, Floats]:
    """As int8, a quarter of float32's size, with the scale that turns each row back."""
    scales = (np.abs(rows).max(axis=1, initial=1e-12) / 127).astype(np.float32)
    return np.ascontiguousarray(np.rint(rows / scales[:, None]), dtype=np.int8), scales


def places_in(table: Ints, keys: Ints) -> tuple[Ints, Ints]:
    """Which of `keys` the sorted `table` has, and where. No key is negative."""
    found = np.searchsorted(table, keys)
    known = np.flatnonzero(np.r_[table, -1][found] == keys)
    return known, found[known]
