"""What the models with one graph per document share."""

from dataclasses import dataclass, replace
from math import ceil
from typing import ClassVar, TypeVar

import numpy as np
import torch
from torch import Tensor

from textgraph_core.arrays import Floats, Ints
from textgraph_core.builders.document import GraphSettings, build_graph
from textgraph_core.builders.graph import Graph, word_nodes
from textgraph_core.models.base import (
    CHOOSE,
    NO_EDITS,
    PLAIN_TRAINING,
    Batch,
    Edits,
    GradientSettings,
    Model,
    Shape,
)
from textgraph_core.models.ops.sparse import SparseMatrix
from textgraph_core.models.ops.tables import BatchWords, WordInput
from textgraph_core.settings import option
from textgraph_core.text.vocabulary import Documents

# However small the dataset, training takes at least this many steps.
MIN_STEPS = 200
PLAIN_GRAPH_TRAINING = {
    **PLAIN_TRAINING,
    "vector_dropout": 0.0,
    "batch_size": 32,
    "epochs": 100,
    "patience": 10,
}


@dataclass(frozen=True, kw_only=True)
class GraphModelSettings(GradientSettings, GraphSettings):
    learning_rate: float = 0.004
    dropout: float = 0.3
    word_dropout: float = 0.15
    weight_decay: float = 0.15
    batch_size: int = option(64, "Documents in each training step.", bounds=(1, 4096))
    width: int = option(96, "Numbers in each node's state.", bounds=(2, 1024))
    vectors: str = option(
        "auto", "Word vectors: auto, minilm, corpus, random, or a GloVe or word2vec text file."
    )
    vector_dropout: float = option(
        0.35, "The share of each vector dropped in training.", bounds=(0, 0.95)
    )
    word_learning_rate: float = option(
        CHOOSE,
        "The step size for each word's own parameters; 0 freezes them, -1 chooses.",
        bounds=(CHOOSE, 10),
    )

    @property
    def vector_source(self) -> str | None:
        if self.vectors != "random":
            return self.vectors
        return "auto" if self.applies("similarity") and self.similarity == "meaning" else None


@dataclass(frozen=True, kw_only=True)
class GraphBatch(Batch):
    words: BatchWords
    pool: SparseMatrix  # (B, n) the readout's weighted sum over each document's nodes


@dataclass(frozen=True, kw_only=True)
class AdjacencyBatch(GraphBatch):
    adjacency: SparseMatrix  # (n, n), with entries in the order of `receiver` and `sender`


S = TypeVar("S", bound=GraphModelSettings)
B = TypeVar("B", bound=GraphBatch)


class GraphModel(Model[S, B]):
    HAS_DOCUMENT_GRAPH = True
    CONTROLS = (
        "No edges: no word hears another, but every word still reaches the readout, weighted by "
        "its place in the text. Shuffled: the same shape of graph over the wrong words."
    )
    BY_POSITION: ClassVar[bool]  # one node per token, or one per distinct word
    USUAL_EPOCHS: ClassVar[int]
    # For the lessons, in LaTeX: the weight of the edge j → i, a node's update, and the readout.
    WEIGHT: ClassVar[str] = r"\frac{1}{\sqrt{d_i\, d_j}}"
    UPDATE: ClassVar[str] = "h' = a"
    READOUT: ClassVar[str] = r"\text{logits} = W \sum_n c_n\, h'_n + b"

    def __init__(self, settings: S, shape: Shape) -> None:
        super().__init__(settings, shape)
        vector_width = 0 if settings.vectors == "random" else shape.vector_width
        self.word_input = WordInput(
            shape.words,
            vector_width,
            settings.width,
            tuned=self.word_rate > 0,
            rate=settings.vector_dropout,
        )

    @property
    def word_rate(self) -> float:
        """With few labels, words soon memorise their documents; with many, there's more to do."""
        chosen = self.settings.word_learning_rate
        return chosen if chosen >= 0 else min(0.001 * self.shape.labels, 0.016)

    @property
    def takes_largest(self) -> bool:
        """Whether a node keeps the largest of its weighted messages, not their sum."""
        return False

    def planned_epochs(self, documents: int) -> int:
        return max(self.USUAL_EPOCHS, ceil(MIN_STEPS / ceil(documents / self.settings.batch_size)))

    def batch_size(self, documents: int) -> int:
        return self.settings.batch_size

    def graph(
        self, documents: Documents, edits: Edits = NO_EDITS, by_position: bool | None = None
    ) -> Graph:
        settings = self.settings
        if edits.reach is not None:
            settings = replace(settings, window=max(edits.reach, 2), k=edits.reach)
        by_position = self.BY_POSITION if by_position is None else by_position
        return build_graph(documents, settings, by_position=by_position, cut=edits.cut)

    def tfidf_weights(self, documents: Documents, graph: Graph) -> Floats:
        """(n,) each word's weight in its document, shared out among that word's nodes."""
        nodes = graph.nodes
        words = word_nodes(documents) if len(nodes) == len(documents.tokens) else nodes
        per_token = (self.word_weights.of(documents, words) / words.counts)[words.of_token]
        return np.bincount(nodes.of_token, per_token, minlength=len(nodes)).astype(float)

    def readout_weights(self, readout: str, documents: Documents, graph: Graph) -> Floats:
        return self.tfidf_weights(documents, graph) if readout == "tfidf" else mean_weights(graph)

    def on_nodes(self, batch: GraphBatch, word_states: Tensor) -> Tensor:
        """(n, d) each word's state copied to its nodes, and masked."""
        return batch.words.to_nodes.scaled(batch.node_mask) @ word_states


def graph_batch(
    documents: Documents, graph: Graph, receiver: Ints, sender: Ints, readout: Floats
) -> GraphBatch:
    """`readout` is (n,): each node's weight in its document's sum."""
    nodes = graph.nodes
    shape = (len(documents), len(nodes))
    return GraphBatch(
        size=len(documents),
        node_word=nodes.word,
        node_document=nodes.document.astype(np.int32),
        receiver=receiver.astype(np.int32),
        sender=sender.astype(np.int32),
        words=BatchWords.of(documents, nodes.word),
        pool=SparseMatrix.of(nodes.document, np.arange(len(nodes)), shape, readout),
    )


def with_adjacency(batch: GraphBatch, weight: Floats) -> AdjacencyBatch:
    shape = (len(batch.node_word),) * 2
    adjacency = SparseMatrix.of(batch.receiver, batch.sender, shape, weight)
    return AdjacencyBatch(**vars(batch), adjacency=adjacency)


def readout_option() -> str:
    meaning = "Sum the nodes by TF-IDF weight and standardise, or average them."
    return option("tfidf", meaning, choices=("tfidf", "mean"))


def mean_weights(graph: Graph) -> Floats:
    """(n,) readout weights that average each document's nodes."""
    return 1 / np.bincount(graph.nodes.document)[graph.nodes.document]


def normalised(receiver: Ints, sender: Ints) -> Floats:
    """(E,) the entries of Â = D^-½ A D^-½ for a symmetric A of ones."""
    degree = np.bincount(receiver)
    return 1 / np.sqrt(degree[receiver] * degree[sender])


def with_loops(graph: Graph, nodes: Ints) -> tuple[Ints, Ints, Floats]:
    """`graph.directed()`, followed by a loop of weight 1 on each of `nodes`."""
    receiver, sender, weight = graph.directed()
    return np.r_[receiver, nodes], np.r_[sender, nodes], np.r_[weight, np.ones(len(nodes))]


def lone_nodes(graph: Graph) -> Ints:
    return np.flatnonzero(np.bincount(graph.directed()[0], minlength=len(graph.nodes)) == 0)


def max_pool(batch: GraphBatch, x: Tensor) -> Tensor:
    """(B, d) the largest value among each document's nodes; zero for an empty document."""
    rows = batch.pool.by_row
    return torch.nn.functional.embedding_bag(rows.columns, x, rows.starts[:-1], mode="max")
