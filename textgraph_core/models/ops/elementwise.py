"""Dropout, blending, standardising, and changes of precision."""

from functools import lru_cache
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional as F

# Numbers in a tensor. With fewer, a compiled loop would not win back its time to load.
COMPILED_FROM = 50_000
LONGEST_STRETCH, STARTS = 2**21, 2**19


def gains_by_compiling(x: Tensor) -> bool:
    return x.is_cpu and x.dtype == torch.float32 and x.numel() >= COMPILED_FROM


def lowered(x: Tensor) -> Tensor:
    """In bfloat16, while the trainer has matrix products run in it."""
    return x.bfloat16() if torch.is_autocast_enabled("cpu") else x


def raised(x: Tensor) -> Tensor:
    return x.float() if x.dtype == torch.bfloat16 else x


def tanh(x: Tensor) -> Tensor:
    return lowered(x).tanh()


def dropout(x: Tensor, rate: float, training: bool) -> Tensor:
    if not training or rate == 0:
        return x
    return x * dropout_mask(x, rate)


def dropout_mask(like: Tensor, rate: float) -> Tensor:
    """Zeros at `rate`, scaled to a mean of 1."""
    if not like.is_cpu:
        return F.dropout(torch.ones_like(like), rate)
    # A CPU is slower at random numbers than at the matrix products around them. So one long mask is
    # drawn once, and each use takes a stretch of it that starts at a random place.
    long, size = _long_mask(rate, like.dtype), like.numel()
    whole, rest = divmod(size, LONGEST_STRETCH)
    starts, lengths = (
        torch.randint(STARTS, (whole + 1,)).tolist(),
        [LONGEST_STRETCH] * whole + [rest],
    )
    stretches = [long[at : at + length] for at, length in zip(starts, lengths, strict=True)]
    return (torch.cat(stretches) if whole else stretches[0]).view(like.shape)


@lru_cache(maxsize=8)
def _long_mask(rate: float, kind: torch.dtype) -> Tensor:
    draws = torch.rand(LONGEST_STRETCH + STARTS, generator=torch.Generator().manual_seed(0))
    return draws.ge_(rate).div_(1 - rate).to(kind)


def blend(start: Tensor, end: Tensor, share: Tensor) -> Tensor:
    """(n, d) (1 − share) start + share · end, where `share` is (n, 1)."""
    return (_Blend.apply if gains_by_compiling(start) else torch.lerp)(start, end, share)


class _Blend(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, start: Tensor, end: Tensor, share: Tensor) -> Tensor:
        ctx.save_for_backward(start, end, share)
        return torch.lerp(start, end, share)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, ...]:
        from textgraph_core.models.ops.compiled import blend_gradient

        inputs = ctx.saved_tensors
        results = tuple(map(torch.empty_like, inputs))
        blend_gradient(*inputs, gradient.contiguous(), *results)
        return results


def standardise(x: Tensor, training: bool) -> Tensor:
    """Each row at mean 0 and deviation 1, so that no document is louder than another.

    Outside training the deviation counts as a constant. Otherwise scaling every word at once would
    change nothing, and an explanation's scores would always sum to zero.
    """
    if training:
        return torch.nn.functional.layer_norm(x, x.shape[1:])
    centred = x - x.mean(dim=1, keepdim=True)
    return centred / (centred.detach().square().mean(dim=1, keepdim=True) + 1e-5).sqrt()
