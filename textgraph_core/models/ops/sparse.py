"""A sparse matrix product that is fast in both directions on every device."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import torch
from scipy import sparse
from torch import Tensor
from torch.nn import functional as F

from textgraph_core.arrays import Floats, Ints, offsets_of


def index_tensor(indices: Ints) -> Tensor:
    return torch.from_numpy(np.ascontiguousarray(indices, dtype=np.int32))


def float_tensor(values: Floats | Ints) -> Tensor:
    return torch.from_numpy(np.ascontiguousarray(values, dtype=np.float32))


@dataclass(frozen=True)
class Layout:
    """Compressed rows: row r holds the entries `entry[starts[r]:starts[r + 1]]`."""

    starts: Tensor  # (rows + 1,)
    columns: Tensor  # (E,)
    entry: Tensor  # (E,) places in the matrix's `weight`

    @staticmethod
    def of(rows: Ints, columns: Ints, height: int) -> "Layout":
        order = np.arange(len(rows), dtype=np.int32)
        if (rows[:-1] > rows[1:]).any():
            # SciPy's conversion is a counting sort. One column per entry keeps it from merging any.
            by_column = (order, rows.astype(np.int32), np.arange(len(rows) + 1, dtype=np.int32))
            order = sparse.csc_array(by_column, (height, len(rows))).tocsr().data
        starts = offsets_of(np.bincount(rows, minlength=height))
        return Layout(index_tensor(starts), index_tensor(columns[order]), index_tensor(order))

    def arranged(self, weight: Tensor) -> Tensor:
        return weight.index_select(0, self.entry)

    def multiply(self, arranged: Tensor, x: Tensor) -> Tensor:
        with torch.autocast("cpu", enabled=False):  # which would copy x to float32
            return F.embedding_bag(
                self.columns,
                x.contiguous(),
                self.starts,
                mode="sum",
                per_sample_weights=arranged.to(x.dtype),
                include_last_offset=True,
            )


@dataclass(frozen=True)
class SparseMatrix:
    """E weighted entries, laid out by rows for the product and by columns for its gradient."""

    weight: Tensor  # (E,) in the order that the entries were given
    by_row: Layout
    by_column: Layout

    @staticmethod
    def of(
        rows: Ints, columns: Ints, shape: tuple[int, int], weight: Floats | None = None
    ) -> "SparseMatrix":
        return SparseMatrix(
            torch.ones(len(rows)) if weight is None else float_tensor(weight),
            Layout.of(rows, columns, shape[0]),
            Layout.of(columns, rows, shape[1]),
        )

    @staticmethod
    def from_scipy(matrix: sparse.csr_array) -> "SparseMatrix":
        entries = matrix.tocoo()
        return SparseMatrix.of(entries.row, entries.col, matrix.shape, entries.data)

    @property
    def T(self) -> "SparseMatrix":
        return SparseMatrix(self.weight, self.by_column, self.by_row)

    # Arranging a corpus's millions of weights takes as long as the product, so it is done once.
    @cached_property
    def in_rows(self) -> Tensor:
        return self.by_row.arranged(self.weight)

    @cached_property
    def in_columns(self) -> Tensor:
        return self.by_column.arranged(self.weight)

    def scaled(self, factors: Tensor | None) -> "SparseMatrix":
        """Each entry times its factor."""
        return self if factors is None else replace(self, weight=self.weight * factors)

    def __matmul__(self, x: Tensor) -> Tensor:
        if self.weight.requires_grad:  # only when explaining; torch's own gradient is slower
            return self.by_row.multiply(self.by_row.arranged(self.weight), x)
        product: Tensor = _Product.apply(self, x)
        return product


class _Product(torch.autograd.Function):
    """y = Ax, whose gradient is Aᵀ times y's."""

    @staticmethod
    def forward(ctx: Any, matrix: SparseMatrix, x: Tensor) -> Tensor:
        ctx.matrix = matrix
        return matrix.by_row.multiply(matrix.in_rows, x.detach())

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[None, Tensor]:
        return None, ctx.matrix.by_column.multiply(ctx.matrix.in_columns, gradient)
