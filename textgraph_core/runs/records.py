"""The JSON records of a run. docs/formats.md describes the folder around them."""

import secrets
from collections import Counter
from statistics import fmean
from typing import Annotated

from pydantic import AfterValidator, AwareDatetime, BaseModel, Field, computed_field

from textgraph_core.data.records import DatasetReference, Id, now
from textgraph_core.figures import counted, listed

FORMAT = 2
Value = bool | int | float | str


def _upgraded(settings: dict[str, Value]) -> dict[str, Value]:
    """Format 1 has no `emphasis`: its runs were all trained on plain TF-IDF."""
    return {**settings, "emphasis": settings.get("emphasis", False)}


StoredSettings = Annotated[dict[str, Value], AfterValidator(_upgraded)]


def new_id(prefix: str) -> str:
    return f"{prefix}-{secrets.token_hex(4)}"


class Request(BaseModel):
    """What to train."""

    model: str
    settings: dict[str, Value] = {}
    paper: bool = False  # start from the source's recipe, not from our defaults
    seed: int = 0
    device: str = "auto"
    name: str = ""
    sweep: str | None = None
    calibrate: bool = True  # False saves a small dataset the time of cross-validation


class Epoch(BaseModel):
    number: int
    seconds: float = 0.0
    loss: float | None = None
    validation_accuracy: float | None = None
    validation_error: float | None = None  # the Brier score, which chooses the best epoch
    edge_spread: float | None = None


class Scores(BaseModel):
    documents: int
    accuracy: float
    confusion: list[tuple[str, str, int]]  # (given label, predicted label, documents)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def macro_f1(self) -> float:
        """The mean over the labels that these documents have, whatever else a run may answer."""
        given, predicted = self.totals()
        right = Counter({label: count for label, said, count in self.confusion if label == said})
        return fmean(2 * right[label] / (given[label] + predicted[label]) for label in given)

    def totals(self) -> tuple[Counter[str], Counter[str]]:
        """How many documents have each label, and how many are predicted as each."""
        given: Counter[str] = Counter()
        predicted: Counter[str] = Counter()
        for label, said, count in self.confusion:
            given[label] += count
            predicted[said] += count
        return given, predicted


class RunInfo(BaseModel):
    format: Annotated[int, AfterValidator(lambda _: FORMAT)] = FORMAT  # reading upgrades it
    id: Id
    name: str
    created: AwareDatetime = Field(default_factory=now)
    model: str
    settings: StoredSettings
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
    stopped: bool = False  # by the user, before training had ended
    epochs: int = 0
    seconds: float = 0.0
    device: str = ""
    vectors: str = ""
    notes: list[str] = []
    checksums: dict[str, int] = {}  # the CRC-32 of every other file in the folder
    size: int = 0  # their bytes

    def caveats(self) -> list[str]:
        """What a reader must know to take the score rightly."""
        scores = self.test or self.validation
        if scores is None:
            return []
        (given, predicted), found = scores.totals(), []
        if len(predicted) == 1 and given.keys() != predicted.keys():
            found.append(f"It gives every document the label {next(iter(predicted))!r}.")
        if untrained := sorted(given.keys() - self.labels):
            documents = counted(sum(given[label] for label in untrained), "document")
            found.append(
                f"It was never trained on {listed(list(map(repr, untrained)))}, so it cannot be "
                f"right on {documents}."
            )
        return found


class MemberInfo(BaseModel):
    """What rebuilds one trained model around its tensors."""

    model: str
    settings: StoredSettings
    labels: list[str]
    trained_labels: int
    training_documents: int
    temperature: float = Field(gt=0)
    calibrated: bool | None = None
    vector_source: str | None
    vector_pieces: bool
