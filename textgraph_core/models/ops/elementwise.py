"""Dropout, tanh and standardising.

On a CPU, torch's own dropout and tanh take longer than the matrix products around them.
"""

import torch
from torch import Tensor


def dropout(x: Tensor, rate: float, training: bool) -> Tensor:
    if not training or rate == 0:
        return x
    return x * dropout_mask(x.numel(), rate, x.device).view(x.shape)


def dropout_mask(size: int, rate: float, device: torch.device) -> Tensor:
    """(size,) zeros at `rate`, to the nearest 1/256, scaled to a mean of 1."""
    # One 64-bit draw gives eight random bytes, each of which decides one entry.
    draws = torch.empty(size // 8 + 1, dtype=torch.int64, device=device).random_(-(2**63), None)
    threshold = round(rate * 256)
    return draws.view(torch.uint8)[:size].float().ge_(threshold).mul_(256 / (256 - threshold))


def tanh(x: Tensor) -> Tensor:
    result: Tensor = _Tanh.apply(x)
    return result


class _Tanh(torch.autograd.Function):
    """tanh x = 2σ(2x) − 1."""

    @staticmethod
    def forward(ctx: torch.autograd.function.FunctionCtx, x: Tensor) -> Tensor:
        y = (2 * x).sigmoid_().mul_(2).sub_(1)
        ctx.save_for_backward(y)
        return y

    @staticmethod
    def backward(ctx: torch.autograd.function.FunctionCtx, gradient: Tensor) -> Tensor:
        result: Tensor = torch.ops.aten.tanh_backward(gradient, *ctx.saved_tensors)  # type: ignore[attr-defined]
        return result


def standardise(x: Tensor, training: bool) -> Tensor:
    """Each row at mean 0 and deviation 1, so that no document is louder than another.

    Outside training the deviation counts as a constant. Otherwise scaling every word at once would
    change nothing, and an explanation's scores would always sum to zero.
    """
    if training:
        return torch.nn.functional.layer_norm(x, x.shape[1:])
    centred = x - x.mean(dim=1, keepdim=True)
    return centred / (centred.detach().square().mean(dim=1, keepdim=True) + 1e-5).sqrt()
