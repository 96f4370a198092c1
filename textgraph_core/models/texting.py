"""TextING (Zhang et al., ACL 2020): gated updates over each document's distinct words.

n nodes, one per distinct word; B documents; d = `width`.
"""

from dataclasses import dataclass
from typing import ClassVar

import torch
from torch import Tensor, nn

from textgraph_core.models.base import NO_EDITS, Edits, Internals, Output, Shape, Trace
from textgraph_core.models.graph_model import (
    PLAIN_GRAPH_TRAINING,
    AdjacencyBatch,
    GraphModel,
    GraphModelSettings,
    graph_batch,
    max_pool,
    normalised,
    readout_option,
    with_adjacency,
)
from textgraph_core.models.ops.elementwise import dropout, standardise, tanh
from textgraph_core.models.ops.linear import NodeLinear
from textgraph_core.settings import option
from textgraph_core.text.vocabulary import Documents


@dataclass(frozen=True, kw_only=True)
class TextINGSettings(GraphModelSettings):
    PAPER: ClassVar = {
        **PLAIN_GRAPH_TRAINING,
        "readout": "mean",
        "gentle_start": False,
        "learning_rate": 0.005,
        "word_learning_rate": 0.0,
    }

    learning_rate: float = 0.008
    batch_size: int = 96
    dropout: float = 0.25
    word_dropout: float = 0.1
    steps: int = option(2, "Rounds of message passing.", bounds=(1, 8))
    readout: str = readout_option()
    gentle_start: bool = option(True, "Start with nodes that mostly keep their own state.")


class TextING(GraphModel[TextINGSettings, AdjacencyBatch]):
    title = "TextING"
    source = "the 2020 paper's model"
    summary = "Words update each other through a gated unit; attention picks the ones that count."
    Settings = TextINGSettings
    BY_POSITION = False
    USUAL_EPOCHS = 12
    UPDATE = r"h' = z \odot \tilde h + (1 - z) \odot h"
    READOUT = r"\text{logits} = W f\Big(\sum_v c_v\, g_v + \max_v g_v\Big) + b"

    def __init__(self, settings: TextINGSettings, shape: Shape) -> None:
        super().__init__(settings, shape)
        width = settings.width
        self.gates = NodeLinear(2 * width, 2 * width)  # W_z, U_z, W_r and U_r in one matrix
        self.candidate = NodeLinear(2 * width, width)  # W_h and U_h
        self.attention = nn.Linear(width, 1)
        self.emit = NodeLinear(width, width)
        self.classify = nn.Linear(width, shape.labels)
        # Not in the paper, whose random start scrambles the word vectors before it learns to use
        # them.
        if settings.gentle_start:
            nn.init.constant_(self.gates.bias[:width], -2)
            nn.init.eye_(self.emit.weight)

    def batch(self, documents: Documents, edits: Edits = NO_EDITS) -> AdjacencyBatch:
        graph = self.graph(documents, edits)
        receiver, sender, _ = graph.directed()
        readout = self.readout_weights(self.settings.readout, documents, graph)
        batch = graph_batch(documents, graph, receiver, sender, readout)
        return with_adjacency(batch, normalised(receiver, sender))

    def forward(self, batch: AdjacencyBatch) -> Output:
        adjacency = batch.adjacency.scaled(batch.edge_mask)
        # h = tanh(xW + b)
        h = self.on_nodes(batch, tanh(self.word_input(batch.words)))  # (n, d)
        states, received = [h], []
        for _ in range(self.settings.steps):
            # a = Âh
            a = adjacency @ h
            # z = σ(aW_z + hU_z + b_z);  r = σ(aW_r + hU_r + b_r)
            z, r = torch.sigmoid(self.gates(torch.cat([a, h], dim=1))).chunk(2, dim=1)
            # h̃ = tanh(aW_h + (r ⊙ h)U_h + b_h)
            candidate = tanh(self.candidate(torch.cat([a, r * h], dim=1)))
            # h ← z ⊙ h̃ + (1 − z) ⊙ h
            h = torch.lerp(h, candidate, z)
            states.append(h)
            received.append(a)
        # g_v = σ(w·h_v + b) · tanh(W_e h_v + b_e)
        g = self._attention(h) * tanh(self.emit(h))
        # The paper has logits = (mean g + max g)W + b. By default we weight the mean by TF-IDF and
        # standardise the sum.
        document = batch.pool @ g + max_pool(batch, g)  # (B, d)
        hidden = (
            standardise(document, self.training) if self.settings.readout == "tfidf" else document
        )
        logits = self.classify(dropout(hidden, self.settings.dropout, self.training))
        return Output(logits, document, trace=Trace(states, adjacency.weight, received[0], g))

    def internals(self, batch: AdjacencyBatch, output: Output) -> Internals:
        assert output.trace
        attention = self._attention(output.trace.states[-1])[:, 0]
        return Internals({"attention": attention}, {"weight Â": output.trace.weight})

    def _attention(self, h: Tensor) -> Tensor:
        return torch.sigmoid(self.attention(h))
