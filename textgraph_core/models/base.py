"""The interface that every model implements."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from torch import Tensor, nn

from textgraph_core.arrays import Ints
from textgraph_core.builders.graph import Graph
from textgraph_core.features.word_weights import WordWeights
from textgraph_core.recipes.training import ModelSettings
from textgraph_core.text.vocabulary import Documents


class Shape(NamedTuple):
    words: int  # N, with any pieces
    labels: int  # L
    vector_width: int  # D
    has_pieces: bool = False


@dataclass(frozen=True)
class TrainingData:
    """All that a model may read while it is fitted."""

    documents: Documents
    targets: Ints  # (M,) label numbers
    unlabelled: Documents  # empty unless the settings say `reads_unlabelled`


@dataclass(frozen=True)
class Edits:
    """What-if changes to a model's input."""

    removed: frozenset[str] = frozenset()  # words
    cut: frozenset[tuple[str, str]] = frozenset()  # edges, by the words at their ends
    reach: int | None = None  # another window or k
    graph: str | None = None  # another kind of graph
    no_edges: bool = False


NO_EDITS = Edits()


@dataclass(frozen=True, kw_only=True)
class Batch:
    """B documents as n nodes. Tensors follow the model to its device; arrays stay on the host.

    Masks scale each node's input and each edge's weight. Word dropout draws them at random, and
    explanations take gradients with respect to them.
    """

    size: int
    node_word: Ints  # (n,) places in the documents' `words`
    node_document: Ints  # (n,)
    receiver: Ints  # (E,) directed edges; empty for a model with no graph per document
    sender: Ints  # (E,)
    node_mask: Tensor | None = None  # (n,)
    edge_mask: Tensor | None = None  # (E,)


@dataclass(frozen=True)
class Output:
    logits: Tensor  # (B, L)
    document: Tensor | None = None  # (B, d), where the forward pass computes one
    penalty: Tensor | float = 0.0  # added to the training loss


class Model[S: ModelSettings, B: Batch](nn.Module):
    """Training calls `prepare` once, `batch` and `forward` for each step, and then `settle`."""

    def __init__(self, settings: S, shape: Shape) -> None:
        super().__init__()
        self.settings = settings
        self.shape = shape
        self.word_weights = WordWeights(shape.words, settings.emphasis)

    def prepare(self, data: TrainingData) -> None:
        """Count whatever the model needs from the corpus, before training starts."""
        self.word_weights.fit(data.documents, data.targets)

    def batch(self, documents: Documents, edits: Edits = NO_EDITS) -> B:
        raise NotImplementedError

    def forward(self, batch: B) -> Output:
        raise NotImplementedError

    def graph_of(self, documents: Documents, edits: Edits = NO_EDITS) -> Graph | None:
        """Which words the model reads together. None if it takes a text as a bag of words."""
        return None

    def settle(self) -> None:
        """After each epoch: store what prediction reads and no document changes."""


class SolvedModel[S: ModelSettings, B: Batch](Model[S, B]):
    """A model with a solver of its own, in place of gradient steps. It runs on the CPU."""

    # What validation chooses between. Each names itself when printed.
    candidates: Sequence[Any]

    def solve(self, data: TrainingData, candidate: Any) -> None:
        raise NotImplementedError


AnyModel = Model[Any, Any]
