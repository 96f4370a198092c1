"""Aggregation: each node combines the weighted messages of its neighbours.

In a plain graph, a message is its sender's state. In a directed one it also depends on which way
it goes, and in a typed one on the edge's relation, much as in Marcheggiani and Titov (EMNLP 2017).
Both start with no effect, so training begins from the plain graph.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import torch
from torch import Tensor, nn

from textgraph_core.arrays import Ints
from textgraph_core.models.ops.adjacency import LOOP, SIDES, Adjacency
from textgraph_core.models.ops.dense import Dense
from textgraph_core.models.ops.dropout import dropout
from textgraph_core.models.ops.neighbour_max import neighbour_max
from textgraph_core.models.ops.sparse import SparseMatrix, index_tensor
from textgraph_core.models.steps import step_in_progress


@dataclass(frozen=True)
class Messages:
    """One round, entry by entry of A. It is the `detail` of an aggregation's step."""

    weight: Tensor  # (E,)
    weight_formula: str
    sent: Callable[[], Tensor]  # (E, d) before the weight; large, so only made on request
    sent_formula: str  # empty where a message is simply its sender's state
    by_largest: bool  # or by their sum


class Aggregation(nn.Module):
    def __init__(self, width: int, directed: bool, relations: int, edge_dropout: float) -> None:
        super().__init__()
        self.edge_dropout = edge_dropout
        self.sides = self.relations = None
        if directed:
            self.sides = Dense(width, 2 * width, bias=False)  # W_along and W_against
            nn.init.zeros_(self.sides.weight)
        if relations:
            # A scale and a bias for loops, and for each relation along and against its arrow.
            self.relations = nn.Parameter(torch.zeros(1 + 2 * relations, 2 * width))

    def forward(self, A: Adjacency, h: Tensor, loudness: Tensor | None = None) -> Tensor:
        """(n, d) Σ_j A_ij h_j. `loudness` is α, (n, 1), and multiplies all that each node sends."""
        if loudness is not None and (self.relations is not None or step_in_progress()):
            # Without a relation's bias, applying it to the nodes is the same, and faster.
            of_senders = loudness[A.once("senders", lambda: index_tensor(A.sender)), 0]
            A, loudness = A.times(of_senders, f"α_j {A.formula}"), None
        A, sent = self._thinned(A), self._sent(A, h if loudness is None else loudness * h)
        self._record(A, h, by_largest=False)
        return self._matrix(A, sent) @ sent

    def mean(self, A: Adjacency, h: Tensor) -> Tensor:
        return self(A.times(A.shares(), f"{A.formula} / d_i"), h)

    def max(self, A: Adjacency, h: Tensor) -> Tensor:
        """(n, d) max_j A_ij h_j, in each dimension apart. Every node must have a neighbour."""
        A, sent = self._thinned(A), self._sent(A, h)
        self._record(A, h, by_largest=True)
        return neighbour_max(self._matrix(A, sent), sent)

    def _matrix(self, A: Adjacency, sent: Tensor) -> SparseMatrix:
        """From the rows of `sent` to the nodes."""
        if self.sides is None:
            return A.matrix(A.weight)
        shape = (A.nodes, len(sent))
        layout = A.once("messages", lambda: SparseMatrix.of(A.receiver, self._rows(A), shape))
        return replace(layout, weight=A.weight)

    def _thinned(self, A: Adjacency) -> Adjacency:
        return replace(A, weight=dropout(A.weight, self.edge_dropout, self.training))

    def _sent(self, A: Adjacency, h: Tensor) -> Tensor:
        """The distinct messages: one for each node, for each node and side, or for each entry."""
        if self.sides is None:
            return h
        along, against = self.sides(h).chunk(2, dim=1)
        by_side = torch.cat([h, h + along, h + against])
        if self.relations is None:
            return by_side
        # As sparse products, whose gradients are several times faster than an index's.
        to_entries = A.once("by side", lambda: _picking(_side_rows(A), len(SIDES) * A.nodes))
        kinds = len(self.relations)
        of_entries = A.once("by relation", lambda: _picking(_relation_rows(A), kinds))
        scale, bias = (of_entries @ self.relations).chunk(2, dim=1)
        return torch.addcmul(bias, to_entries @ by_side, 1 + scale)

    def _rows(self, A: Adjacency) -> Ints:
        """(E,) which row of `_sent` each entry carries."""
        if self.relations is not None:
            return np.arange(len(A.sender))
        return A.sender if self.sides is None else _side_rows(A)

    def _record(self, A: Adjacency, h: Tensor, by_largest: bool) -> None:
        if not (current := step_in_progress()):
            return
        formula = "" if self.sides is None else "h_j + h_j W_side"
        if self.relations is not None:
            formula = f"({formula}) ⊙ s_relation + b_relation"
        current.detail = Messages(
            A.weight, A.formula, lambda: self._sent(A, h)[self._rows(A)], formula, by_largest
        )


def _side_rows(A: Adjacency) -> Ints:
    return A.side.astype(np.int64) * A.nodes + A.sender


def _relation_rows(A: Adjacency) -> Ints:
    return np.where(A.side == LOOP, 0, 2 * A.relation + A.side)


def _picking(rows: Ints, height: int) -> SparseMatrix:
    return SparseMatrix.of(np.arange(len(rows)), rows, (len(rows), height))
