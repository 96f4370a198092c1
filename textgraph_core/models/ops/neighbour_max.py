"""The largest weighted message that each node receives, in each dimension."""

import warnings
from typing import Any

import torch
from torch import Tensor

from textgraph_core.models.ops.sparse import Layout, SparseMatrix

warnings.filterwarnings("ignore", "Sparse CSR tensor support is in beta")


def neighbour_max(A: SparseMatrix, x: Tensor) -> Tensor:
    """(n, d) out[i] = max over A's entries (i, j) of A_ij x[j]. Every row must have an entry."""
    rows = A.by_row
    weight = A.weight.index_select(0, rows.entry)
    if not x.is_cpu:
        return by_messages(rows, weight, x)
    if torch.is_grad_enabled():
        return _Winners.apply(rows, weight, x)
    return torch.sparse.mm(_compressed(rows, weight, x), x, "amax")


def by_messages(rows: Layout, weight: Tensor, x: Tensor) -> Tensor:
    """The plain way, which holds all E × d messages. Only a CPU has a kernel that does without."""
    messages = weight[:, None] * x.index_select(0, rows.columns)
    receiver = torch.repeat_interleave(rows.starts.diff().long(), output_size=len(messages))
    return x.new_zeros(len(rows.starts) - 1, x.shape[1]).scatter_reduce(
        0, receiver[:, None].expand_as(messages), messages, "amax", include_self=False
    )


class _Winners(torch.autograd.Function):
    """The gradient goes to the message that won; of equal ones, to the first."""

    @staticmethod
    def forward(ctx: Any, rows: Layout, weight: Tensor, x: Tensor) -> Tensor:
        # The kernel names the winners only if it expects a gradient. Its own is twice as slow.
        with torch.enable_grad():
            largest, winner = torch.ops.aten._sparse_mm_reduce_impl(
                _compressed(rows, weight, x), x.detach().requires_grad_(), "amax"
            )
        largest = largest.detach()
        ctx.save_for_backward(rows.columns, weight, largest, winner)
        ctx.senders = len(x)
        return largest

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[None, Tensor, Tensor]:
        sender, weight, largest, winner = ctx.saved_tensors
        winner = winner.long().clamp_(max=len(weight) - 1)  # after a divergence, none may win
        nodes, width = winner.shape

        def of_winners(values: Tensor) -> Tensor:
            return values.expand(nodes, -1).gather(1, winner)

        # A winning message is `largest`, so its sender's state is largest / weight.
        through = _summed_into(len(weight), winner, gradient * largest)
        cell = of_winners(sender.long() * width).add_(torch.arange(width))
        to_states = _summed_into(ctx.senders * width, cell, of_winners(weight).mul_(gradient))
        return None, torch.where(weight == 0, 0, through / weight), to_states.view(-1, width)


def _summed_into(size: int, places: Tensor, values: Tensor) -> Tensor:
    """One long scatter is several times faster than one by rows."""
    return values.new_zeros(size).scatter_add_(0, places.view(-1), values.reshape(-1))


def _compressed(rows: Layout, weight: Tensor, x: Tensor) -> Tensor:
    shape = (len(rows.starts) - 1, len(x))
    return torch.sparse_csr_tensor(
        rows.starts, rows.columns, weight.detach(), shape, check_invariants=False
    )
