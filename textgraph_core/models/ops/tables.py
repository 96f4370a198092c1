"""Per-word parameters, of which a batch reads and updates only its own rows."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from textgraph_core.arrays import Ints
from textgraph_core.models.ops.elementwise import dropout
from textgraph_core.models.ops.sparse import SparseMatrix, index_tensor
from textgraph_core.text.vocabulary import UNKNOWN, Documents

# Stored vectors have length 1. This is about the length of GloVe's, which the papers use.
VECTOR_LENGTH = 5.0


class RowTable(nn.Module):
    """A trainable table with sparse gradients. It starts at zero."""

    def __init__(self, rows: int, width: int) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.zeros(rows, width))

    def forward(self, rows: Tensor) -> Tensor:
        """`rows` must be distinct: the optimiser relies on it."""
        return F.embedding(rows, self.weight, sparse=True)


@dataclass(frozen=True)
class BatchWords:
    """The U distinct words of a batch, known ones first. Work done here is done once per word."""

    known_ids: Tensor  # (≤ U,) places in the vocabulary
    places: Tensor  # (U,) rows of `all_vectors`
    all_vectors: Tensor  # (W, D), shared by all batches
    to_nodes: SparseMatrix  # (n, U) copies each word's row to its nodes

    @staticmethod
    def of(documents: Documents, node_word: Ints) -> "BatchWords":
        unknown_last = node_word + len(documents.words) * (documents.word_ids[node_word] == UNKNOWN)
        distinct, of_node = np.unique(unknown_last, return_inverse=True)
        places = distinct % max(len(documents.words), 1)
        ids = documents.word_ids[places]
        return BatchWords(
            torch.from_numpy(ids[ids != UNKNOWN]),
            index_tensor(places),
            torch.from_numpy(documents.vectors),
            SparseMatrix.of(np.arange(len(node_word)), of_node, (len(node_word), len(places))),
        )

    def read(self, table: RowTable) -> Tensor:
        """(U, width) each word's row of `table`; zeros for unknown words."""
        return F.pad(table(self.known_ids), (0, 0, 0, len(self.places) - len(self.known_ids)))


class WordInput(nn.Module):
    """A word's starting state: its fixed vector, projected, plus a row of its own if `tuned`.

    The sum trains as an embedding table initialised from the vectors would. Unlike such a table,
    it also has a state for a word that training never saw.
    """

    def __init__(
        self, words: int, vector_width: int, width: int, *, tuned: bool, rate: float
    ) -> None:
        super().__init__()
        self.rate = rate
        self.project = nn.Linear(vector_width, width) if vector_width else None
        self.own = RowTable(words, width) if tuned or not vector_width else None
        if self.own and not vector_width:
            nn.init.normal_(self.own.weight, std=0.1)

    def forward(self, words: BatchWords) -> Tensor:
        """(U, width)"""
        if self.project is None:
            assert self.own
            return words.read(self.own)
        vectors = words.all_vectors.index_select(0, words.places).mul_(VECTOR_LENGTH)
        projected: Tensor = self.project(dropout(vectors, self.rate, self.training))
        return projected + words.read(self.own) if self.own else projected
