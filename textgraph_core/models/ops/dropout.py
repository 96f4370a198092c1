"""Dropout.

A CPU is slower at random numbers than at the matrix products around them. So one long mask is drawn
once, and a large mask is a stretch of it that starts at a random place.
"""

from functools import lru_cache

import torch
from torch import Tensor

SHORTEST_STRETCH, LONGEST_STRETCH, STARTS = 2**16, 2**21, 2**19


def dropout(x: Tensor, rate: float, training: bool) -> Tensor:
    if not training or rate == 0:
        return x
    return x * dropout_mask(x, rate)


def dropout_mask(like: Tensor, rate: float) -> Tensor:
    """Zeros at `rate`, to the nearest 1/256, scaled to a mean of 1."""
    if not like.is_cpu or like.numel() < SHORTEST_STRETCH:
        return _drawn(like, rate)
    whole, rest = divmod(like.numel(), LONGEST_STRETCH)
    lengths = [LONGEST_STRETCH] * whole + [rest]
    starts, long = torch.randint(STARTS, (len(lengths),)).tolist(), _long_mask(rate, like.dtype)
    stretches = [long[at : at + length] for at, length in zip(starts, lengths, strict=True)]
    return (torch.cat(stretches) if whole else stretches[0]).view(like.shape)


@lru_cache(maxsize=8)
def _long_mask(rate: float, kind: torch.dtype) -> Tensor:
    like = torch.empty(LONGEST_STRETCH + STARTS, dtype=kind)
    return _drawn(like, rate, torch.Generator().manual_seed(0))


def _drawn(like: Tensor, rate: float, generator: torch.Generator | None = None) -> Tensor:
    # One 64-bit draw gives eight random bytes, each of which decides one entry.
    size, threshold = like.numel(), round(rate * 256)
    draws = like.new_empty(size // 8 + 1, dtype=torch.int64)
    draws.random_(-(2**63), None, generator=generator)
    kept = draws.view(torch.uint8)[:size].ge_(threshold).view(like.shape)
    return kept.to(like.dtype).mul_(256 / (256 - threshold))
