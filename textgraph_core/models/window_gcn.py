"""The model of the TextLevelGNN blog post: two plain GCN layers and a Laplacian penalty.

n nodes, one per position; B documents; d = `width`.
"""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from torch import Tensor, nn

from textgraph_core.models.base import NO_EDITS, Edits, Internals, Output, Shape, Trace
from textgraph_core.models.graph_model import (
    PLAIN_GRAPH_TRAINING,
    AdjacencyBatch,
    GraphModel,
    GraphModelSettings,
    graph_batch,
    lone_nodes,
    normalised,
    readout_option,
    with_adjacency,
    with_loops,
)
from textgraph_core.models.ops.elementwise import dropout, standardise
from textgraph_core.models.ops.sparse import float_tensor
from textgraph_core.settings import option
from textgraph_core.text.vocabulary import Documents


@dataclass(frozen=True, kw_only=True)
class WindowGCNSettings(GraphModelSettings):
    # The post's λ of 0.1 is left out: on the true trace, it flattens every state to zero.
    PAPER: ClassVar = {
        **PLAIN_GRAPH_TRAINING,
        "readout": "mean",
        "learning_rate": 0.005,
        "word_learning_rate": 0.0005,
    }

    dropout: float = 0.4
    word_dropout: float = 0.2
    weight_decay: float = 0.5
    readout: str = readout_option()
    smoothness: float = option(1e-4, "λ, the weight of the Laplacian penalty.", bounds=(0, 10))


@dataclass(frozen=True, kw_only=True)
class WindowGCNBatch(AdjacencyBatch):
    degree: Tensor  # (n, 1)


class WindowGCN(GraphModel[WindowGCNSettings, WindowGCNBatch]):
    title = "Window-GCN"
    source = "the TextLevelGNN blog's model"
    summary = "Two plain graph convolutions over the window graph, then a mean over the nodes."
    Settings = WindowGCNSettings
    BY_POSITION = True
    USUAL_EPOCHS = 8
    UPDATE = r"h' = \operatorname{ReLU}(a)"
    READOUT = r"\text{logits} = W f\Big(\sum_n c_n\, h''_n\Big) + b"

    def __init__(self, settings: WindowGCNSettings, shape: Shape) -> None:
        super().__init__(settings, shape)
        self.first = nn.Linear(settings.width, settings.width, bias=False)
        self.second = nn.Linear(settings.width, shape.labels)

    def batch(self, documents: Documents, edits: Edits = NO_EDITS) -> WindowGCNBatch:
        graph = self.graph(documents, edits)
        receiver, sender, _ = with_loops(graph, lone_nodes(graph))
        batch = graph_batch(
            documents,
            graph,
            receiver,
            sender,
            self.readout_weights(self.settings.readout, documents, graph),
        )
        return WindowGCNBatch(
            **vars(with_adjacency(batch, normalised(receiver, sender))),
            degree=float_tensor(np.bincount(receiver))[:, None],
        )

    def forward(self, batch: WindowGCNBatch) -> Output:
        adjacency = batch.adjacency.scaled(batch.edge_mask)
        x = self.on_nodes(batch, self.first(self.word_input(batch.words)))  # XW₁, (n, d)
        # H = ReLU(ÂXW₁)
        received = adjacency @ x
        h = received.relu()
        # logits = the mean over nodes of ÂHW₂. The mean is linear, so W₂ can come after it.
        spread = adjacency @ dropout(h, self.settings.dropout, self.training)
        document = batch.pool @ spread  # (B, d)
        # By default we weight that mean by TF-IDF and standardise it, which learns from less data.
        hidden = (
            standardise(document, self.training) if self.settings.readout == "tfidf" else document
        )
        penalty = self.settings.smoothness * self._roughness(batch, h) if self.training else 0.0
        trace = Trace([x, h, spread], adjacency.weight, received, spread)
        return Output(self.second(hidden), document, penalty, trace)

    def internals(self, batch: WindowGCNBatch, output: Output) -> Internals:
        return Internals(edges={"weight Â": batch.adjacency.weight})

    @staticmethod
    def _roughness(batch: WindowGCNBatch, h: Tensor) -> Tensor:
        """trace(Hᵀ(D − A)H) per document: the sum over edges of ‖h_i − h_j‖².

        The post's code sums the whole of Hᵀ(D − A)H, which is not the trace.
        """
        unnormalised = batch.adjacency.scaled(1 / batch.adjacency.weight)
        return (h * (batch.degree * h - unnormalised @ h)).sum() / batch.size
