"""Graph convolution over N words and L labels, without ever building the (N + L)² matrix Â."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from textgraph_core.arrays import Floats
from textgraph_core.builders.label_word import cooccurrence_adjacency
from textgraph_core.models.base import TrainingData
from textgraph_core.models.ops.linear import random_matrix
from textgraph_core.models.ops.sparse import SparseMatrix, float_tensor
from textgraph_core.models.stored_state import TrainingOnly
from textgraph_core.recipes.pdgcn import PDGCNSettings
from textgraph_core.text.vocabulary import Documents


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

    def convolve(self, T: Tensor) -> Tensor:
        """ÂT + T."""
        if self.factor is not None:
            return torch.addmm(T, self.factor, self.factor.T @ T)
        return self.cooccurrence @ T + T if self.cooccurrence else 2 * T

    def convolve_lazily(self, H: Tensor, W: Tensor) -> "Convolution":
        """ÂT + T for T = HW, not yet multiplied out."""
        return Convolution(self, H, W)


@dataclass(frozen=True)
class Convolution:
    """Some rows of (Â + I)HW. Whole, it is too large, so each use takes its own cheapest order."""

    graph: LabelWordGraph
    H: Tensor
    W: Tensor
    rows: slice | None = None

    def __getitem__(self, rows: slice) -> "Convolution":
        return Convolution(self.graph, self.H, self.W, rows)

    def __matmul__(self, right: Tensor) -> Tensor:
        """From the right, for a narrow `right`."""
        return self.graph.convolve(self.H @ (self.W @ right))[self.rows or slice(None)]

    def computed(self) -> Tensor:
        """From the left, for a few rows. Â + I is symmetric, so its columns are its rows."""
        first, last, _ = (self.rows or slice(None)).indices(len(self.H))
        picks = F.pad(
            torch.eye(last - first, device=self.H.device), (0, 0, first, len(self.H) - last)
        )
        return self.graph.convolve(picks).T @ self.H @ self.W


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
