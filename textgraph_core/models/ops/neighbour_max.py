"""The largest weighted message that each node receives, in each dimension."""

import warnings
from typing import Any

import torch
from torch import Tensor

from textgraph_core.models.ops.elementwise import gains_by_compiling
from textgraph_core.models.ops.sparse import Layout, SparseMatrix

warnings.filterwarnings("ignore", "Sparse (CSR tensor support is in beta|invariant checks are)")


def neighbour_max(A: SparseMatrix, x: Tensor) -> Tensor:
    """(n, d) out[i] = max over A's entries (i, j) of A_ij x[j]. Every row must have an entry."""
    rows = A.by_row
    weight = rows.arranged(A.weight)
    if gains_by_compiling(x) or (x.is_cpu and not torch.is_grad_enabled()):
        return _InOnePass.apply(rows, weight, x.contiguous())
    return by_messages(rows, weight, x)


def by_messages(rows: Layout, weight: Tensor, x: Tensor) -> Tensor:
    """The plain way, which holds all E × d messages. Only a CPU has a kernel that does without."""
    messages = weight[:, None] * x.index_select(0, rows.columns)
    receiver = torch.repeat_interleave(rows.starts.diff().long(), output_size=len(messages))
    return x.new_full((len(rows.starts) - 1, x.shape[1]), -torch.inf).scatter_reduce(
        0, receiver[:, None].expand_as(messages), messages, "amax"
    )


class _InOnePass(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, rows: Layout, weight: Tensor, x: Tensor) -> Tensor:
        shape = (len(rows.starts) - 1, len(x))
        A = torch.sparse_csr_tensor(
            rows.starts, rows.columns, weight.detach(), shape, check_invariants=False
        )
        with torch.autocast("cpu", enabled=False):
            largest = torch.sparse.mm(A, x.detach(), "amax")
        ctx.save_for_backward(rows.starts, rows.columns, weight, x, largest)
        return largest

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[None, Tensor, Tensor]:
        from textgraph_core.models.ops.compiled import largest_message_gradient

        _, _, weight, x, _ = saved = ctx.saved_tensors
        of_weight, of_x = torch.empty_like(weight), torch.zeros_like(x)
        largest_message_gradient(*saved, gradient.contiguous(), of_weight, of_x)
        return None, of_weight, of_x
