"""Graph convolution over N words and L labels, without ever building the (N + L)² matrix Â."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from textgraph_core.arrays import Floats
from textgraph_core.builders.label_word import cooccurrence_adjacency
from textgraph_core.models.base import TrainingData
from textgraph_core.models.ops.linear import random_matrix
from textgraph_core.models.ops.sparse import SparseMatrix, float_tensor
from textgraph_core.models.stored_state import TrainingOnly
from textgraph_core.recipes.pdgcn import PDGCNSettings
from textgraph_core.text.vocabulary import Documents

ALL = slice(None)


@dataclass(frozen=True)
class LabelWordGraph:
    """Â = D^-½ A D^-½ for A = QQᵀ, or one of the paper's ablations. With neither field, it is I."""

    factor: Tensor | None = None  # (N + L, L) D^-½ Q
    cooccurrence: SparseMatrix | None = None

    @staticmethod
    def of(Q: Floats, edges: str, data: TrainingData) -> "LabelWordGraph":
        """`edges` is the setting of that name."""
        labels = Q.shape[1]
        if edges == "none":
            return LabelWordGraph()
        if edges == "cooccurrence":
            adjacency = cooccurrence_adjacency(
                data.documents, data.targets, len(Q) - labels, labels
            )
            return LabelWordGraph(cooccurrence=SparseMatrix.from_scipy(adjacency))
        if edges == "shuffled":
            Q = np.vstack([np.random.default_rng(0).permutation(Q[:-labels]), Q[-labels:]])
        degree = Q @ Q.sum(axis=0)  # A's row sums
        return LabelWordGraph(float_tensor(Q / np.sqrt(np.maximum(degree, 1e-12))[:, None]))

    def convolve(self, T: Tensor, rows: slice = ALL) -> Tensor:
        """ÂT + T, or some of its rows."""
        own = T if rows == ALL else T[rows]  # even a whole slice copies its gradient
        if self.factor is not None:
            return torch.addmm(own, self.factor[rows], self.factor.T @ T)
        return (self.cooccurrence @ T)[rows] + own if self.cooccurrence else 2 * own

    def convolve_lazily(self, H: Tensor, W: Tensor) -> "Convolution":
        """ÂT + T for T = HW, not yet multiplied out."""
        return Convolution(self, H, W)


@dataclass(frozen=True)
class Convolution:
    """Some rows of (Â + I)HW. Whole, it is too large, so each use takes its own cheapest order."""

    graph: LabelWordGraph
    H: Tensor
    W: Tensor
    rows: slice = field(default_factory=lambda: ALL)

    def __getitem__(self, rows: slice) -> "Convolution":
        return Convolution(self.graph, self.H, self.W, rows)

    @cached_property
    def before_weights(self) -> Tensor:
        return self.graph.convolve(self.H, self.rows)

    def computed(self) -> Tensor:
        return self.before_weights @ self.W

    @property
    def T(self) -> "Transposed":
        return Transposed(self)

    def __matmul__(self, other: "Transposed") -> Tensor:
        """W has d columns for each label, and they cancel out in the small matrix WWᵀ."""
        right = self.W @ other.of.W.T @ other.of.before_weights.T
        if other.of is self or right.shape[1] > len(right):
            return self.before_weights @ right
        return self.graph.convolve(self.H @ right, self.rows)


class Transposed(NamedTuple):
    of: Convolution


class FirstLayer(nn.Module):
    """XW₁ for all nodes. X is one-hot, or has word vectors for the words."""

    X: Tensor | None

    def __init__(
        self, settings: PDGCNSettings, documents: Documents, words: int, labels: int
    ) -> None:
        super().__init__()
        X = None
        if settings.inputs == "vectors":
            vectors = float_tensor(documents.by_vocabulary(documents.vectors, words))
            X = torch.block_diag(vectors, torch.eye(labels))
        self.register_buffer("X", X, persistent=False)
        W = random_matrix(
            words + labels if X is None else X.shape[1], settings.width, settings.start_scale
        )
        W[-labels:] *= settings.label_start
        self.W = TrainingOnly(W)

    def forward(self) -> Tensor:
        return self.W if self.X is None else self.X @ self.W
