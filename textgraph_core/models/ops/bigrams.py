"""A trainable vector for each pair of neighbouring words that training saw twice or more."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from textgraph_core.arrays import Ints, places_in
from textgraph_core.models.ops.node_batch import NodeBatch
from textgraph_core.models.ops.sparse import SparseMatrix
from textgraph_core.models.ops.tables import RowTable
from textgraph_core.recipes.sequences import MOST_BIGRAMS
from textgraph_core.text.statistics import bigram_keys
from textgraph_core.text.vocabulary import Documents


@dataclass(frozen=True, kw_only=True)
class BigramBatch(NodeBatch):
    rows: Tensor  # (K,) the batch's distinct bigrams, as rows of the table
    halves: SparseMatrix  # (n, K) gives half of each bigram to each of its two positions


class BigramTable(nn.Module):
    keys: Tensor  # sorted

    def __init__(self, words: int, width: int) -> None:
        super().__init__()
        self.words, self.width = words, width
        self.register_buffer("keys", torch.zeros(0, dtype=torch.int64))
        self.table = RowTable(1, width)

    def fit(self, documents: Documents) -> None:
        keys, counts = np.unique(bigram_keys(documents, self.words)[1], return_counts=True)
        commonest = np.argsort(-counts, kind="stable")[:MOST_BIGRAMS]
        self.keys = torch.from_numpy(np.sort(keys[commonest[counts[commonest] >= 2]]))
        self.table = RowTable(max(len(self.keys), 1), self.width)

    def find(self, documents: Documents) -> tuple[Ints, Ints]:
        """The first position of each bigram that the table has, and its row there."""
        position, keys = bigram_keys(documents, self.words)
        known, row = places_in(self.keys.cpu().numpy(), keys)
        return position[known], row

    def batch(self, documents: Documents, positions: NodeBatch) -> BigramBatch:
        first, row = self.find(documents)
        rows, column = np.unique(row, return_inverse=True)
        shape = (len(documents.tokens), len(rows))
        halves = SparseMatrix.of(
            np.r_[first, first + 1], np.tile(column, 2), shape, np.full(2 * len(first), 0.5)
        )
        return BigramBatch(**vars(positions), rows=torch.from_numpy(rows), halves=halves)

    def forward(self, batch: BigramBatch) -> Tensor:
        """(n, d) half of the bigram before each position, and half of the one after it."""
        halves = batch.halves @ self.table(batch.rows)
        return halves if batch.node_mask is None else batch.node_mask[:, None] * halves
