"""A linear layer for the thousands of nodes in a batch.

In bfloat16, and on AMD's newer processors, it calls oneDNN. That compiles a kernel for each number
of rows, which takes longer than running it. So rows of zeros are added, up to one of a few sizes.
"""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from textgraph_core.features.precision import has_bfloat16
from textgraph_core.models.ops.elementwise import tanh_

Activation = Callable[[Tensor], Tensor]
FEWEST_ROWS = 256
SIZES_PER_DOUBLING = 8
# torch's usual library leaves their AVX-512 unused, and is half as fast. Elsewhere it is no slower.
ONEDNN_IN_FLOAT32 = has_bfloat16("cpu") and "AMD" in torch.cpu.get_capabilities().get(
    "cpu_name", ""
)
_IN_PLACE: dict[Activation, Activation] = {torch.sigmoid: torch.sigmoid_, torch.tanh: tanh_}
_SLOPES = {
    "sigmoid": torch.ops.aten.sigmoid_backward.grad_input,
    "tanh": torch.ops.aten.tanh_backward.grad_input,
}


class Dense(nn.Linear):
    def forward(self, *parts: Tensor, then: Activation | None = None) -> Tensor:
        """then([parts side by side] W + b), where `then` is torch's sigmoid or tanh."""
        x = parts[0]
        gains = ONEDNN_IN_FLOAT32 or torch.is_autocast_enabled("cpu")
        if gains and x.is_cpu and x.dim() == 2 and len(x) >= FEWEST_ROWS:
            return _Padded.apply(then.__name__ if then else "none", self.weight, self.bias, *parts)
        # Each part meets its own block of W, which spares copying them side by side.
        blocks = self.weight.split([part.shape[-1] for part in parts], dim=1)
        y = F.linear(x, blocks[0], self.bias)
        for part, block in zip(parts[1:], blocks[1:], strict=True):
            y = y.addmm_(part.to(y.dtype), block.T.to(y.dtype))
        return _IN_PLACE[then](y) if then else y


class _Padded(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, then: str, W: Tensor, b: Tensor | None, *parts: Tensor) -> Tensor:
        rows, ctx.widths, ctx.then = len(parts[0]), [part.shape[1] for part in parts], then
        if torch.is_autocast_enabled("cpu"):
            W, b = W.bfloat16(), b if b is None else b.bfloat16()
        x = _with_zeros_below(rows, W.shape[1], W.dtype)
        for place, part in zip(x[:rows].split(ctx.widths, dim=1), parts, strict=True):
            place.copy_(part)
        y = _product(x, W, b, then).resize_(rows, len(W))
        ctx.save_for_backward(x, W, y if then in _SLOPES else None)
        return y

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        (x, W, y), rows = ctx.saved_tensors, len(gradient)
        slope = _with_zeros_below(rows, len(W), W.dtype)
        if y is None:
            slope[:rows] = gradient
        else:
            _SLOPES[ctx.then](gradient, y, grad_input=slope[:rows])
        _, wants_W, wants_b, *wants_parts = ctx.needs_input_grad
        of_parts = (
            _product(slope, block.T).resize_(rows, block.shape[1]) if is_wanted else None
            for block, is_wanted in zip(W.split(ctx.widths, dim=1), wants_parts, strict=True)
        )
        of_W, of_b = slope.T @ x if wants_W else None, slope.sum(dim=0) if wants_b else None
        return None, of_W, of_b, *of_parts


def _with_zeros_below(rows: int, width: int, kind: torch.dtype) -> Tensor:
    """The first `rows` rows are left to be filled."""
    step = 2 ** rows.bit_length() // (2 * SIZES_PER_DOUBLING)
    padded = torch.empty(rows + -rows % step, width, dtype=kind)
    padded[rows:] = 0
    return padded


def _product(x: Tensor, W: Tensor, b: Tensor | None = None, then: str = "none") -> Tensor:
    return torch.ops.mkldnn._linear_pointwise(x, W.contiguous(), b, then, [], "")
