"""The JSON records of a run. docs/formats.md describes the folder around them."""

import secrets
from typing import Annotated

from pydantic import AfterValidator, AwareDatetime, BaseModel, Field

from textgraph_core.data.records import DatasetReference, Id, now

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
    macro_f1: float
    confusion: list[tuple[str, str, int]]  # (given label, predicted label, documents)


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


class MemberInfo(BaseModel):
    """What rebuilds one trained model around its tensors."""

    model: str
    settings: StoredSettings
    labels: list[str]
    trained_labels: int
    training_documents: int
    temperature: float = Field(gt=0)
    vector_source: str | None
    vector_pieces: bool
