"""TextLevelGNN (Huang et al., EMNLP 2019): shared edge weights, max pooling and a gate per word.

n nodes, one per position; E directed edges, with a loop on every node; d = `width`.
"""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import torch
from torch import Tensor, nn

from textgraph_core.arrays import Ints
from textgraph_core.builders.graph import Graph
from textgraph_core.models.base import (
    NO_EDITS,
    Edits,
    Internals,
    Output,
    Shape,
    Trace,
    TrainingData,
)
from textgraph_core.models.graph_model import (
    PLAIN_GRAPH_TRAINING,
    GraphBatch,
    GraphModel,
    GraphModelSettings,
    graph_batch,
    with_loops,
)
from textgraph_core.models.ops.elementwise import dropout, standardise
from textgraph_core.models.ops.neighbour_max import Inboxes, neighbour_max
from textgraph_core.models.ops.sparse import SparseMatrix, float_tensor, index_tensor
from textgraph_core.models.ops.tables import RowTable
from textgraph_core.settings import option
from textgraph_core.text.vocabulary import UNKNOWN, Documents

SHARED = 0  # the row of the one weight that all rare pairs share


@dataclass(frozen=True, kw_only=True)
class TextLevelSettings(GraphModelSettings):
    PAPER: ClassVar = {
        **PLAIN_GRAPH_TRAINING,
        "window": 4,
        "width": 300,
        "readout": "sum",
        "pair_speed": 1.0,
        "learning_rate": 0.001,
        "word_learning_rate": 0.001,
        "weight_decay": 0.0001,
    }

    word_dropout: float = 0.2
    width: int = 128
    combine: str = option("max", "How a node combines its messages.", choices=("max", "mean"))
    edge_weights: str = option(
        "trained",
        "Train each word pair's weight, or fix it at its PMI.",
        choices=("trained", "pmi"),
    )
    pair_speed: float = option(
        6.0, "Edge weights learn this many times faster than words.", bounds=(0, 100)
    )
    readout: str = option(
        "tfidf",
        "Sum the nodes by TF-IDF weight and standardise, or plainly with a ReLU.",
        choices=("tfidf", "sum"),
    )


@dataclass(frozen=True, kw_only=True)
class TextLevelBatch(GraphBatch):
    pairs: Tensor  # the distinct rows of the edge-weight table that this batch uses
    pair_of_edge: Tensor  # (E,) places in `pairs`
    inboxes: Inboxes | None  # for max
    mean: SparseMatrix | None  # (n, n), for the ablation


class TextLevelGNN(GraphModel[TextLevelSettings, TextLevelBatch]):
    title = "TextLevelGNN"
    source = "the 2019 paper's model"
    summary = (
        "Each word keeps the strongest signal from its window, through a weight per word pair."
    )
    Settings = TextLevelSettings
    BY_POSITION = True
    USUAL_EPOCHS = 10
    WEIGHT = r"e_{ji} \text{ (trained for this pair of words, not normalised)}"
    UPDATE = r"r'_n = (1 - \eta_n)\,M_n + \eta_n\,r_n"
    READOUT = r"\text{logits} = W f\Big(\sum_n c_n\, r'_n\Big) + b"

    pair_keys: Tensor  # sorted; sender's id · N + receiver's id, after -1 for the shared row
    start_weight: Tensor

    def __init__(self, settings: TextLevelSettings, shape: Shape) -> None:
        super().__init__(settings, shape)
        self.register_buffer("pair_keys", torch.tensor([-1]))
        self.register_buffer("start_weight", torch.ones(1))
        self.weight_change = RowTable(1, 1)
        self.gate = RowTable(shape.words, 1)
        self.classify = nn.Linear(settings.width, shape.labels)

    @property
    def takes_largest(self) -> bool:
        return self.settings.combine == "max"

    def prepare(self, data: TrainingData) -> None:
        """Give a weight of its own to each ordered pair that training links at least twice."""
        super().prepare(data)
        keys = np.concatenate(
            [self._keys(part, *self._edges(self.graph(part))) for part in data.documents.chunks()]
        )
        keys, counts = np.unique(keys[keys >= 0], return_counts=True)
        start = np.ones(len(keys))
        if self.settings.edge_weights == "pmi":
            sender, receiver = np.divmod(keys, self.shape.words)
            expected = np.bincount(sender, counts)[sender] * np.bincount(receiver, counts)[receiver]
            pmi = np.log(counts * counts.sum() / expected).clip(min=0)
            start = np.where(sender == receiver, 1, pmi)
        self.pair_keys = torch.from_numpy(np.r_[-1, keys[counts >= 2]])
        self.start_weight = float_tensor(np.r_[1, start[counts >= 2]])
        self.weight_change = RowTable(len(self.pair_keys), 1)

    def batch(self, documents: Documents, edits: Edits = NO_EDITS) -> TextLevelBatch:
        graph = self.graph(documents, edits)
        node_word, receiver, sender = self._edges(graph)
        keys, key_of_edge = np.unique(
            self._keys(documents, node_word, receiver, sender), return_inverse=True
        )
        table = self.pair_keys.cpu().numpy()
        found = np.searchsorted(table, keys).clip(max=len(table) - 1)
        pairs, of_key = np.unique(
            np.where(table[found] == keys, found, SHARED), return_inverse=True
        )
        n = len(node_word)
        readout = np.ones(n, dtype=np.float32)
        if self.settings.readout == "tfidf":  # ours: it keeps long texts and common words in check
            readout = self.tfidf_weights(documents, graph).astype(np.float32)
        by_max = self.settings.combine == "max"
        share = 1 / np.bincount(receiver)[receiver]
        return TextLevelBatch(
            **vars(graph_batch(documents, graph, receiver, sender, readout)),
            pairs=torch.from_numpy(pairs),
            pair_of_edge=index_tensor(of_key[key_of_edge]),
            inboxes=Inboxes.of(receiver, sender, n) if by_max else None,
            mean=None if by_max else SparseMatrix.of(receiver, sender, (n, n), share),
        )

    def forward(self, batch: TextLevelBatch) -> Output:
        r = self.on_nodes(batch, self.word_input(batch.words))  # (n, d)
        e = self._edge_weights(batch)  # (E,)
        # M_n = max_a e_an · r_a, in each dimension
        if batch.inboxes:
            received = neighbour_max(batch.inboxes, e, r)
        else:
            assert batch.mean
            received, e = batch.mean.scaled(e) @ r, batch.mean.weight * e
        # r′_n = (1 − η_n) M_n + η_n r_n
        updated = torch.lerp(received, r, self._gates(batch))
        document = batch.pool @ updated  # (B, d)
        # The authors' code has logits = W · ReLU(dropout(Σ r′)) + b. By default we standardise in
        # place of the ReLU.
        plain = self.settings.readout == "sum"
        hidden = document.relu() if plain else standardise(document, self.training)
        logits = self.classify(dropout(hidden, self.settings.dropout, self.training))
        return Output(logits, document, trace=Trace([r, updated], e, received, updated))

    def internals(self, batch: TextLevelBatch, output: Output) -> Internals:
        assert output.trace
        trace = output.trace
        edges = {"weight e": self._edge_weights(batch)}
        if batch.inboxes:  # the share of its receiver's dimensions that each edge wins
            messages = trace.weight[:, None] * trace.states[0][torch.as_tensor(batch.sender)]
            receiver = torch.as_tensor(batch.receiver)
            wins = (messages == trace.received[receiver]).float()
            winners = torch.zeros_like(trace.received).index_add_(0, receiver, wins)
            edges["won"] = (wins / winners[receiver]).mean(dim=1)
        return Internals({"gate η": self._gates(batch)[:, 0]}, edges)

    def _edge_weights(self, batch: TextLevelBatch) -> Tensor:
        weights = self.start_weight[batch.pairs]
        if self.settings.edge_weights == "trained":
            weights = weights + self.settings.pair_speed * self.weight_change(batch.pairs)[:, 0]
        weights = weights.index_select(0, batch.pair_of_edge)
        return weights if batch.edge_mask is None else weights * batch.edge_mask

    def _gates(self, batch: TextLevelBatch) -> Tensor:
        """(n, 1) η, kept between 0 and 1 by a sigmoid. It starts low, in favour of the messages."""
        return batch.words.to_nodes @ torch.sigmoid(batch.words.read(self.gate) - 1)

    @staticmethod
    def _edges(graph: Graph) -> tuple[Ints, Ints, Ints]:
        receiver, sender, _ = with_loops(graph, np.arange(len(graph.nodes)))
        return graph.nodes.word, receiver, sender

    def _keys(self, documents: Documents, node_word: Ints, receiver: Ints, sender: Ints) -> Ints:
        """(E,) one number for each ordered pair of known words, and -1 for any other pair."""
        ids = documents.word_ids[node_word]
        known = (ids[sender] != UNKNOWN) & (ids[receiver] != UNKNOWN)
        return np.where(known, ids[sender] * self.shape.words + ids[receiver], -1)
