"""A convolution along each text of a flat batch."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from textgraph_core.models.ops.dense import Dense
from textgraph_core.models.ops.node_batch import NodeBatch
from textgraph_core.models.ops.sparse import SparseMatrix, index_tensor


@dataclass(frozen=True)
class Windows:
    """The window of one width around each of n positions, over U distinct inputs."""

    slots: SparseMatrix  # (n, U · width): which input stands in each slot of each window
    position: Tensor  # of each of those entries

    @staticmethod
    def of(batch: NodeBatch, width: int) -> "Windows":
        document, to_nodes = batch.node_document, batch.words.to_nodes
        size, inputs = len(document), len(to_nodes.by_column.starts) - 1
        around = np.arange(size)[:, None] + np.arange(width) - (width - 1) // 2
        inside = around.clip(0, max(size - 1, 0))
        # Beyond its text's ends, a window holds zeros.
        window, slot = np.nonzero((around == inside) & (document[inside] == document[:, None]))
        position = around[window, slot]
        column = to_nodes.by_row.columns.numpy()[position] * width + slot
        return Windows(
            SparseMatrix.of(window, column, (size, inputs * width)), index_tensor(position)
        )


@dataclass(frozen=True, kw_only=True)
class WindowBatch(NodeBatch):
    windows: list[Windows]  # for each width


class Filters(nn.Module):
    """[x_i ; … ; x_i+w−1] W + b, for filters of several widths w, side by side.

    Each distinct word is multiplied once by each slot's part of W, and the windows sum those.
    """

    def __init__(self, inputs: int, widths: range, filters: int) -> None:
        super().__init__()
        self.slots = nn.ModuleList(Dense(inputs, w * filters, bias=False) for w in widths)
        self.bias = nn.Parameter(torch.zeros(len(widths) * filters))
        self.filters = filters

    def forward(self, batch: WindowBatch, x: Tensor) -> Tensor:
        """(n, widths · filters) from x, (U, d)."""
        mask, parts = batch.node_mask, []
        for windows, W in zip(batch.windows, self.slots, strict=True):
            slots = windows.slots.scaled(None if mask is None else mask[windows.position])
            parts.append(slots @ W(x).reshape(-1, self.filters))
        return torch.cat(parts, dim=1) + self.bias
