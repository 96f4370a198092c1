"""Loops that Numba compiles for the CPU. Each does in one pass what takes torch many.

Import this module only where it is used: loading Numba takes half a second.
"""

from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from torch import Tensor

from textgraph_core.arrays import Floats, Ints


def _compiled(loop: Callable[..., None]) -> Callable[..., None]:
    """It takes tensors in place of arrays, and writes its results into some of them."""
    # Vector instructions need sums in any order, and a division that never raises.
    options: dict[str, Any] = {"nogil": True, "fastmath": {"reassoc"}, "error_model": "numpy"}
    try:
        kernel = numba.njit(loop, cache=True, **options)
    except RuntimeError:  # there is no folder in which to keep the machine code
        kernel = numba.njit(loop, **options)

    def on_tensors(*arguments: Any) -> None:
        kernel(*(x.detach().numpy() if isinstance(x, Tensor) else x for x in arguments))

    return on_tensors


@_compiled
def largest_message_gradient(
    starts: Ints,
    sender: Ints,
    weight: Floats,
    x: Floats,
    largest: Floats,
    gradient: Floats,
    of_weight: Floats,
    of_x: Floats,
) -> None:
    """In each dimension, the messages that were the largest share their receiver's gradient."""
    width, zero, one = x.shape[1], np.float32(0), np.float32(1)
    share = np.empty(width, np.float32)
    for i in range(len(largest)):
        share[:] = 0
        for edge in range(starts[i], starts[i + 1]):
            j, w = sender[edge], weight[edge]
            for k in range(width):
                share[k] += one if w * x[j, k] == largest[i, k] else zero
        for k in range(width):
            share[k] = gradient[i, k] / share[k]
        for edge in range(starts[i], starts[i + 1]):
            j, w, total = sender[edge], weight[edge], zero
            for k in range(width):
                passed = share[k] if w * x[j, k] == largest[i, k] else zero
                total += passed * x[j, k]
                of_x[j, k] += passed * w
            of_weight[edge] = total


@_compiled
def blend_gradient(
    start: Floats,
    end: Floats,
    share: Floats,
    gradient: Floats,
    of_start: Floats,
    of_end: Floats,
    of_share: Floats,
) -> None:
    """Of (1 − share) start + share · end, with one share for each row."""
    for i in range(len(gradient)):
        part, total = share[i, 0], np.float32(0)
        for k in range(gradient.shape[1]):
            total += gradient[i, k] * (end[i, k] - start[i, k])
            of_end[i, k] = gradient[i, k] * part
            of_start[i, k] = gradient[i, k] - gradient[i, k] * part
        of_share[i, 0] = total


@_compiled
def adam_on_rows(
    rows: Ints,
    gradient: Floats,
    value: Floats,
    mean: Floats,
    square: Floats,
    betas: tuple[float, float],
    steps: float,
    rate: float,
    epsilon: float,
) -> None:
    """One step for `rows` of `value`. `gradient` has just those rows."""
    of_mean, of_square = np.float32(1 - betas[0]), np.float32(1 - betas[1])
    # Both averages start at zero, and are corrected for that.
    size, boost = (
        np.float32(rate / (1 - betas[0] ** steps)),
        np.float32(1 / (1 - betas[1] ** steps)),
    )
    floor = np.float32(epsilon)
    for place, row in enumerate(rows):
        for k in range(value.shape[1]):
            g = gradient[place, k]
            m = mean[row, k] + of_mean * (g - mean[row, k])
            s = square[row, k] + of_square * (g * g - square[row, k])
            mean[row, k], square[row, k] = m, s
            value[row, k] -= size * m / (np.sqrt(s * boost) + floor)
