"""The interface that every model implements."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

from torch import Tensor, nn

from textgraph_core.arrays import Ints
from textgraph_core.features.word_weights import WordWeights
from textgraph_core.settings import Settings, option
from textgraph_core.text.vocabulary import Documents

CHOOSE = -1.0  # for a setting where 0 has a meaning of its own: decide from the data
# What every source's recipe has where ours differs.
PLAIN_TRAINING = {
    "emphasis": False,
    "schedule": "constant",
    "loss": "cross-entropy",
    "label_smoothing": 0.0,
    "word_dropout": 0.0,
    "weight_decay": 0.0,
    "dropout": 0.5,
}


@dataclass(frozen=True, kw_only=True)
class ModelSettings(Settings):
    epochs: int = option(0, "The most epochs to train; 0 chooses by the data.", bounds=(0, 10_000))
    min_documents: int = option(
        0, "A word is known if this many training texts hold it; 0 chooses.", bounds=(0, 100)
    )
    emphasis: bool = option(
        True, "Adjust TF-IDF in favour of early words, and of those that tell labels apart."
    )

    @property
    def vector_source(self) -> str | None:
        """Where this model's word vectors come from, if it uses any."""
        return None

    @property
    def reads_unlabelled(self) -> bool:
        """Whether fitting reads the texts, never the labels, outside the training split."""
        return False


@dataclass(frozen=True, kw_only=True)
class GradientSettings(ModelSettings):
    learning_rate: float = option(0.005, "Adam's step size.", bounds=(1e-6, 10))
    epsilon: float = option(
        1e-8, "Adam's ε. A larger one slows weights with small gradients.", bounds=(1e-12, 1)
    )
    schedule: str = option(
        "decay",
        "Lower the step size to zero by the last epoch, or not.",
        choices=("decay", "constant"),
    )
    patience: int = option(
        0, "Stop after this many epochs without a better one; 0 chooses.", bounds=(0, 10_000)
    )
    dropout: float = option(
        0.5, "The share of hidden values dropped in training.", bounds=(0, 0.95)
    )
    word_dropout: float = option(0.0, "The share of words hidden in training.", bounds=(0, 0.95))
    weight_decay: float = option(0.0, "Shrink the shared weights at each step.", bounds=(0, 10))
    loss: str = option(
        "auto",
        "The training loss; auto takes the hinge for 3 to 60 labels and 50 steps or more.",
        choices=("auto", "cross-entropy", "hinge"),
    )
    label_smoothing: float = option(
        CHOOSE, "Soften the labels in the cross-entropy; -1 chooses.", bounds=(CHOOSE, 0.5)
    )


class Shape(NamedTuple):
    words: int  # N
    labels: int  # L
    vector_width: int  # D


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
class Trace:
    """The values inside one forward pass of a model that passes messages within a document."""

    states: list[Tensor]  # each (n, d): before the first round, and after each round
    weight: Tensor  # (E,) what the first round multiplies each sender's state by
    received: Tensor  # (n, d) the first round's messages, combined
    pooled: Tensor  # (n, d) what each node hands to the readout


@dataclass(frozen=True)
class Output:
    logits: Tensor  # (B, L)
    document: Tensor | None = None  # (B, d), where the forward pass computes one
    penalty: Tensor | float = 0.0  # added to the training loss
    trace: Trace | None = None


@dataclass(frozen=True)
class Internals:
    """A model's own quantities, by name."""

    nodes: Mapping[str, Tensor] = field(default_factory=dict)  # each (n,)
    edges: Mapping[str, Tensor] = field(default_factory=dict)  # each (E,)


S = TypeVar("S", bound=ModelSettings)
B = TypeVar("B", bound=Batch)


class Described:
    """What pickers and forms know about an entry of the registry."""

    title: ClassVar[str]
    source: ClassVar[str]  # completes "title, ..."
    summary: ClassVar[str]
    Settings: ClassVar[type[ModelSettings]]
    HAS_DOCUMENT_GRAPH: ClassVar[bool] = False
    HAS_LABEL_GRAPH: ClassVar[bool] = False
    CONTROLS: ClassVar[str] = ""  # what `edges` none and shuffled really take away


class Model(Described, nn.Module, Generic[S, B]):
    """Turns documents into a batch, and a batch into logits."""

    ADDITIVE: ClassVar[bool] = False  # whether the logits are exactly a sum over words
    USUALLY_BEST_LAST: ClassVar[bool] = True  # or is it apt to overfit within its planned epochs?
    # Parameters that `settle` makes redundant, and that a saved run therefore leaves out.
    TRAINING_ONLY: ClassVar[tuple[str, ...]] = ()

    def __init__(self, settings: S, shape: Shape) -> None:
        super().__init__()
        self.settings = settings
        self.shape = shape
        self.word_weights = WordWeights(shape.words, settings.emphasis)

    def prepare(self, data: TrainingData) -> None:
        """Count whatever the model needs from the corpus, before training starts."""
        self.word_weights.fit(data.documents, data.targets)

    def planned_epochs(self, documents: int) -> int:
        """How long to train on this many documents, unless the settings say."""
        raise NotImplementedError

    def batch_size(self, documents: int) -> int:
        """How many of that many training documents go into one step."""
        return documents

    def batch(self, documents: Documents, edits: Edits = NO_EDITS) -> B:
        raise NotImplementedError

    def forward(self, batch: B) -> Output:
        raise NotImplementedError

    def settle(self) -> None:
        """After each epoch: store what prediction reads and no document changes."""

    def internals(self, batch: B, output: Output) -> Internals:
        return Internals()

    def edge_spread(self, batch: B) -> float | None:
        """The deviation of the edge weights, for a model whose early stopping watches it."""
        return None

    def exported(self) -> dict[str, Tensor]:
        """A copy of every tensor that prediction needs."""
        state = self.state_dict()
        return {name: state[name].clone() for name in state if name not in self.TRAINING_ONLY}

    def restore(self, tensors: Mapping[str, Tensor]) -> None:
        """Take on `tensors`, whose shapes may depend on the training data."""
        for name, target in self.state_dict(keep_vars=True).items():
            if name in tensors or name not in self.TRAINING_ONLY:
                target.data = tensors[name].to(target.device, target.dtype, copy=True)


class SolvedModel(Model[S, B]):
    """A model that is fitted on the CPU by a solver of its own, not by gradient steps."""

    def solve(self, data: TrainingData, candidate: int) -> None:
        """Fit completely, with the given one of the settings that validation chooses between."""
        raise NotImplementedError


AnyModel = Model[Any, Any]
