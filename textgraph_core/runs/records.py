"""The JSON records of a run. docs/formats.md describes the folder around them."""

import secrets
from collections import Counter
from collections.abc import Mapping
from statistics import fmean
from typing import Any

from pydantic import AwareDatetime, BaseModel, Field, model_validator

from textgraph_core.data.records import DatasetReference, Id, Note, now
from textgraph_core.errors import TextGraphError
from textgraph_core.features.hub import Checkpoint
from textgraph_core.figures import counted, listed
from textgraph_core.models import with_recipe
from textgraph_core.recipes import Recipe
from textgraph_core.runs import migrations
from textgraph_core.text.tokens import Splitter
from textgraph_core.translation import Phrase
from textgraph_core.translation.terms import on_dataset

FORMAT = 4
Value = bool | int | float | str


def new_id(prefix: str) -> str:
    return f"{prefix}-{secrets.token_hex(4)}"


class Request(BaseModel):
    """What to train."""

    model: str
    settings: dict[str, Value] = {}
    paper: bool = False  # start from the source's recipe, not from the tuned one
    seed: int = 0
    device: str = "auto"
    name: str = ""
    sweep: str | None = None
    calibrate: bool = True  # False saves a small dataset the time of cross-validation

    @property
    def recipe(self) -> Recipe:
        return "paper" if self.paper else "tuned"

    def having(self, settings: Mapping[str, Value], **fields: Any) -> "Request":
        """A copy with these further settings, and these other fields."""
        return self.model_copy(update={"settings": {**self.settings, **settings}, **fields})


class ValidationScore(BaseModel):
    validation_accuracy: float | None = None
    validation_error: float | None = None  # the Brier score


class Epoch(ValidationScore):
    number: int
    seconds: float = 0.0
    loss: float | None = None
    edge_spread: float | None = None


class Candidate(ValidationScore):
    """One of the fits that validation chose between, for a model that has no epochs."""

    name: Note
    kept: bool = False


class Scores(BaseModel):
    documents: int
    accuracy: float
    confusion: list[tuple[str, str, int]]  # (given label, predicted label, documents)

    @property
    def macro_f1(self) -> float:
        """The mean over the labels that these documents have, whatever else a run may answer."""
        return fmean(self.f1().values())

    def f1(self) -> dict[str, float]:
        """For each label that these documents have. scikit-learn's would take a second to load."""
        (given, predicted), right = self.totals(), self.right()
        return {label: 2 * right[label] / (given[label] + predicted[label]) for label in given}

    def right(self) -> Counter[str]:
        return Counter({label: count for label, said, count in self.confusion if label == said})

    def totals(self) -> tuple[Counter[str], Counter[str]]:
        """How many documents have each label, and how many are predicted as each."""
        given: Counter[str] = Counter()
        predicted: Counter[str] = Counter()
        for label, said, count in self.confusion:
            given[label] += count
            predicted[said] += count
        return given, predicted


class RunInfo(BaseModel):
    format: int = FORMAT
    id: Id
    name: str
    created: AwareDatetime = Field(default_factory=now)
    model: str
    recipe: Recipe  # which the settings started from
    settings: dict[str, Value]
    seed: int
    sweep: str | None = None
    labels: list[str]
    classes: list[Value] = []  # the labels in their own type, if they came from Python
    added_labels: list[str] = []  # those that were added from examples, without training
    dataset: DatasetReference
    validation: Scores | None = None
    test: Scores | None = None
    test_original: Scores | None = None  # against the test labels as they were before any edit
    history: list[Epoch] = []
    best_epoch: int = 0
    candidates: list[Candidate] = []
    stopped: bool = False  # by the user, before training had ended
    epochs: int = 0
    seconds: float = 0.0
    device: Note = ""
    vectors: Note = ""
    encoder: Note = ""
    notes: list[Note] = []
    checksums: dict[str, int] = {}  # the CRC-32 of every other file in the folder
    size: int = 0  # their bytes

    @model_validator(mode="before")
    @classmethod
    def _upgraded(cls, record: Any) -> Any:
        is_old = record.get("format", FORMAT) < FORMAT
        return {**migrations.upgraded_run(record), "format": FORMAT} if is_old else record

    @property
    def title(self) -> str:
        return with_recipe(self.name, self.model, self.recipe)

    @property
    def scored_split(self) -> str:
        return "test" if self.test else "validation"

    @property
    def scores(self) -> Scores:
        """On `scored_split`."""
        scores = self.test or self.validation
        if scores is None:
            raise TextGraphError(
                "This dataset is too small to hold any documents out, so there are no errors to "
                "study."
            )
        return scores

    @property
    def byline(self) -> str:
        return on_dataset(self.title, self.dataset.name)

    def caveats(self) -> list[str]:
        """What a reader must know to take the score rightly."""
        scores = self.test or self.validation
        if scores is None:
            return []
        given, predicted = scores.totals()
        found: list[str] = []
        if len(predicted) == 1 and given.keys() != predicted.keys():
            found.append(
                Phrase("It gives every document the label {label!r}.", label=next(iter(predicted)))
            )
        if untrained := sorted(given.keys() - self.labels):
            documents = counted(sum(given[label] for label in untrained), "document")
            found.append(
                Phrase(
                    "It was never trained on {names}, so it cannot be right on {documents}.",
                    names=listed(list(map(repr, untrained))),
                    documents=documents,
                )
            )
        return found


class MemberInfo(BaseModel):
    """What rebuilds one trained model around its tensors."""

    format: int = 2  # formats 1 and 2 do not say
    model: str
    settings: dict[str, Value]
    labels: list[str]
    trained_labels: int
    training_documents: int
    temperature: float = Field(gt=0)
    calibrated: bool | None = None
    vector_source: str | None
    vector_pieces: bool
    splitter: Splitter = Splitter("letters")  # formats 1 to 3 do not say
    piece_weight: float = Field(default=0.0, ge=0)
    encoder: Checkpoint | None = None
    encoder_width: int = Field(default=0, ge=0)
