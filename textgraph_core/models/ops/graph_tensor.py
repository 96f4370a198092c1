"""Several corpus graphs over the same nodes, and the messages between a node's copies."""

from dataclasses import dataclass, fields, replace

import torch
from torch import Tensor, nn

from textgraph_core.models.base import Batch, Shape
from textgraph_core.models.ops.corpus_graph import CorpusGraph, FoldedIn, NodeRows
from textgraph_core.models.stored_state import TrainingOnly
from textgraph_core.recipes.tensorgcn import GENTLE_SPEED, TensorGCNSettings


@dataclass(frozen=True, kw_only=True)
class FoldedIntoEach(Batch):
    """B texts, folded into each graph. Their edges are the same, but the words' degrees differ."""

    unmasked: list[FoldedIn]

    @staticmethod
    def of(copies: list[FoldedIn]) -> "FoldedIntoEach":
        shared = {field.name: vars(copies[0])[field.name] for field in fields(Batch)}
        return FoldedIntoEach(**shared, unmasked=copies)

    @property
    def copies(self) -> list[FoldedIn]:
        return [replace(copy, node_mask=self.node_mask) for copy in self.unmasked]


class GraphWithVectors(CorpusGraph):
    """A word's row of X has its vector beside its one-hot code. A run stores only their XW₀."""

    vectors: Tensor  # (N, D)
    settled_inputs: Tensor  # (N, d)

    def __init__(self, settings: TensorGCNSettings, shape: Shape) -> None:
        super().__init__(settings, shape.words)
        self.speed = settings.word_speed_for(shape.labels)
        self.of_words = TrainingOnly(self.of_words.data)
        self.of_vectors = TrainingOnly(torch.zeros(shape.vector_width, settings.width))
        self.register_buffer("vectors", torch.empty(0), persistent=False)
        self.register_buffer("settled_inputs", torch.zeros(shape.words, settings.width))

    def word_inputs(self, is_settled: bool) -> Tensor:
        if is_settled:
            return self.settled_inputs
        return self.speed * super().word_inputs(is_settled) + self.vectors @ self.of_vectors


class AmongCopies(nn.Linear):
    """H′_r = ReLU(Σ_q≠r H_q W), where r and q number the graphs."""

    def __init__(self, width: int, graphs: int, gentle: bool) -> None:
        super().__init__(width, width, bias=False)
        # A gentle W is the matrix of a plain mean, plus a trained change that moves slowly.
        self.mean, self.speed = (1 / (graphs - 1), GENTLE_SPEED) if gentle else (0.0, 1.0)
        if gentle:
            nn.init.zeros_(self.weight)

    def mix(self, copies: list[Tensor]) -> list[Tensor]:
        H = torch.stack(copies)
        others = H.sum(dim=0) - H
        return list(torch.add(self.mean * others, self(others), alpha=self.speed).relu())

    def of_nodes(self, copies: list[NodeRows]) -> list[NodeRows]:
        """Outside training, the words' rows are stored ones, and have been mixed already."""
        words = [copy.words for copy in copies]
        texts = self.mix([copy.texts for copy in copies if copy.texts is not None])
        return list(map(NodeRows, self.mix(words) if self.training else words, texts))
