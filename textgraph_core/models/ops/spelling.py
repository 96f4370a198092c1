"""Words as sums of their own entry in the vocabulary and those of their pieces."""

from dataclasses import dataclass

import numpy as np
import torch
from scipy import sparse
from torch import Tensor

from textgraph_core.models.ops.sparse import SparseMatrix


@dataclass(frozen=True)
class Spelling:
    """U words, which use K of the vocabulary's entries."""

    entries: Tensor  # (K,) distinct
    weights: SparseMatrix  # (U, K)

    @staticmethod
    def of(rows: sparse.csr_array) -> "Spelling":
        """From some rows of `Documents.spelling`."""
        cells = rows.tocoo()
        entries, column = np.unique(cells.col, return_inverse=True)
        weights = SparseMatrix.of(cells.row, column, (rows.shape[0], len(entries)), cells.data)
        return Spelling(torch.from_numpy(entries.astype(np.int64)), weights)

    def __matmul__(self, table: Tensor) -> Tensor:
        """(U, d) from a table with a row for each entry of the vocabulary."""
        return self.weights @ table.index_select(0, self.entries)
