"""Dropout, tanh, standardising, and changes of precision.

On a CPU, torch's own dropout and tanh take longer than the matrix products around them.
"""

import torch
from torch import Tensor


def lowered(x: Tensor) -> Tensor:
    """In bfloat16, while the trainer has matrix products run in it."""
    return x.bfloat16() if torch.is_autocast_enabled("cpu") else x


def raised(x: Tensor) -> Tensor:
    return x.float() if x.dtype == torch.bfloat16 else x


def dropout(x: Tensor, rate: float, training: bool) -> Tensor:
    if not training or rate == 0:
        return x
    return x * dropout_mask(x, rate)


def dropout_mask(like: Tensor, rate: float) -> Tensor:
    """Zeros at `rate`, to the nearest 1/256, scaled to a mean of 1."""
    # One 64-bit draw gives eight random bytes, each of which decides one entry.
    size, threshold = like.numel(), round(rate * 256)
    draws = like.new_empty(size // 8 + 1, dtype=torch.int64).random_(-(2**63), None)
    kept = draws.view(torch.uint8)[:size].ge_(threshold).view(like.shape)
    return kept.to(like.dtype).mul_(256 / (256 - threshold))


def tanh(x: Tensor) -> Tensor:
    if (x := lowered(x)).dtype == torch.bfloat16:  # too coarse for the subtraction below
        return x.tanh()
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
