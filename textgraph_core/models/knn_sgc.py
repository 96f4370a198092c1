"""The model of the TextING blog post: one linear aggregation over a kNN graph.

n nodes, one per distinct word; B documents; d = `width`.
"""

from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np
import torch
from torch import Tensor, nn

from textgraph_core.models.base import NO_EDITS, Edits, Internals, Output, Shape, Trace
from textgraph_core.models.graph_model import (
    PLAIN_GRAPH_TRAINING,
    AdjacencyBatch,
    GraphModel,
    GraphModelSettings,
    graph_batch,
    lone_nodes,
    with_adjacency,
    with_loops,
)
from textgraph_core.models.ops.elementwise import dropout
from textgraph_core.models.ops.sparse import SparseMatrix, float_tensor
from textgraph_core.settings import option
from textgraph_core.text.vocabulary import Documents


@dataclass(frozen=True, kw_only=True)
class KnnSGCSettings(GraphModelSettings):
    PAPER: ClassVar = {**PLAIN_GRAPH_TRAINING, "loops": False}

    graph: str = "knn"
    weight_decay: float = 0.5
    loops: bool = option(True, "Each word also sends its own state to itself.")


@dataclass(frozen=True, kw_only=True)
class KnnSGCBatch(AdjacencyBatch):
    tfidf: Tensor  # (n, 1)
    neighbour_mean: SparseMatrix  # (n, n)


class KnnSGC(GraphModel[KnnSGCSettings, KnnSGCBatch]):
    title = "kNN-SGC"
    source = "the TextING blog's model"
    summary = "Each word passes its state to its most similar words, louder if it stands out."
    Settings = KnnSGCSettings
    BY_POSITION = False
    USUAL_EPOCHS = 8
    WEIGHT = r"\frac{\operatorname{sim}(i, j)\, \alpha_j}{\sqrt{d_i}}"

    def __init__(self, settings: KnnSGCSettings, shape: Shape) -> None:
        super().__init__(settings, shape)
        self.classify = nn.Linear(settings.width, shape.labels)

    def batch(self, documents: Documents, edits: Edits = NO_EDITS) -> KnnSGCBatch:
        graph = self.graph(documents, edits)
        n = len(graph.nodes)
        # The post has no loops, so a word that resembles no other is never heard.
        looped = np.arange(n) if self.settings.loops else lone_nodes(graph)
        receiver, sender, similarity = with_loops(graph, looped)
        degree = np.bincount(receiver)[receiver]
        batch = graph_batch(documents, graph, receiver, sender, np.ones(n))
        weighted = with_adjacency(batch, similarity / np.sqrt(degree))
        return KnnSGCBatch(
            **vars(weighted),
            tfidf=float_tensor(self.tfidf_weights(documents, graph))[:, None],
            neighbour_mean=replace(weighted.adjacency, weight=float_tensor(1 / degree)),
        )

    def forward(self, batch: KnnSGCBatch) -> Output:
        adjacency = batch.adjacency.scaled(batch.edge_mask)
        embedding = self.word_input(batch.words)
        # h_i = TF-IDF_i · the word's embedding. The post's lone number cannot say which word it is.
        h = batch.tfidf * self.on_nodes(batch, embedding)  # (n, d)
        alpha = self._alpha(batch, embedding)  # (n, 1)
        # h′_j = Σ_i sim(i, j) · α_i · h_i / √degree_j, with no activation
        received = adjacency @ (alpha * h)
        document = batch.pool @ received  # (B, d)
        logits = self.classify(dropout(document, self.settings.dropout, self.training))
        if self.training:
            return Output(logits, document)
        weight = adjacency.weight * alpha[torch.as_tensor(batch.sender, device=h.device), 0]
        return Output(logits, document, trace=Trace([h, received], weight, received, received))

    def internals(self, batch: KnnSGCBatch, output: Output) -> Internals:
        assert output.trace
        alpha = self._alpha(batch, self.word_input(batch.words))[:, 0]
        return Internals({"importance α": alpha}, {"weight": output.trace.weight})

    def edge_spread(self, batch: KnnSGCBatch) -> float:
        """Similarities are fixed, so only α can move this."""
        weight = self(batch).trace.weight
        return float(weight.std(correction=0)) if len(weight) else 0.0

    @staticmethod
    def _alpha(batch: KnnSGCBatch, embedding: Tensor) -> Tensor:
        """α_i = ‖h_i‖ / the mean of its neighbours' ‖h_j‖."""
        length = batch.tfidf * (batch.words.to_nodes @ embedding.norm(dim=1, keepdim=True))
        return length / (batch.neighbour_mean @ length).clamp(min=1e-9)
