"""Tanh, blending, standardising, and changes of precision."""

from typing import Any

import torch
from torch import Tensor

# Numbers in a tensor. With fewer, a compiled loop would not win back its time to load.
COMPILED_FROM = 50_000


def gains_by_compiling(x: Tensor) -> bool:
    return x.is_cpu and x.dtype == torch.float32 and x.numel() >= COMPILED_FROM


def lowered(x: Tensor) -> Tensor:
    """In bfloat16, while the trainer has matrix products run in it."""
    return x.bfloat16() if torch.is_autocast_enabled("cpu") else x


def raised(x: Tensor) -> Tensor:
    return x.float() if x.dtype == torch.bfloat16 else x


def tanh(x: Tensor) -> Tensor:
    return tanh_(lowered(x).clone())


def tanh_(x: Tensor) -> Tensor:
    """In place. On a CPU, 2σ(2x) − 1 takes half the time, but bfloat16 is too coarse for it."""
    return _Tanh.apply(x) if x.is_cpu and x.dtype == torch.float32 else x.tanh_()


class _Tanh(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, x: Tensor) -> Tensor:
        ctx.mark_dirty(x.mul_(2).sigmoid_().mul_(2).sub_(1))
        ctx.save_for_backward(x)
        return x

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> Tensor:
        return torch.ops.aten.tanh_backward(gradient, *ctx.saved_tensors)


def blend(start: Tensor, end: Tensor, share: Tensor) -> Tensor:
    """(n, d) (1 − share) start + share · end."""
    by_row = start.shape == end.shape and share.shape == (len(start), 1)
    return (_Blend.apply if by_row and gains_by_compiling(start) else torch.lerp)(start, end, share)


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
