"""The JSON records of a dataset."""

from datetime import UTC, datetime
from typing import Annotated, Self

from pydantic import (
    AfterValidator,
    AwareDatetime,
    BaseModel,
    Field,
    StringConstraints,
    model_validator,
)

from textgraph_core.translation import Phrase, joined
from textgraph_core.translation.stored import stored

FORMAT = 1
ID_PATTERN = r"^[a-z0-9][a-z0-9-]{0,79}$"
Id = Annotated[str, StringConstraints(pattern=ID_PATTERN)]
Note = Annotated[str, AfterValidator(stored)]  # stored in English, and translated when shown


def now() -> datetime:
    return datetime.now(UTC)


def shown_name(dataset_id: str, name: str) -> str:
    """A sample's name is ours, and so a phrase. Its versions' ids begin as its own does."""
    if not dataset_id.startswith(("sample-", "puzzle-")):
        return name
    version, _, own = name.rpartition(" · ")
    return joined([version, Phrase(own, context="sample")], " · ")


class DatasetReference(BaseModel):
    """How a run names its data. The hashes tell which runs can be compared."""

    id: Id
    name: str
    hash: str  # every text, label and split
    split_hash: str  # every text and split
    test_hash: str  # the test texts and their labels

    @model_validator(mode="after")
    def _named(self) -> Self:
        self.name = shown_name(self.id, self.name)
        return self


class DatasetInfo(DatasetReference):
    format: int = FORMAT
    created: AwareDatetime = Field(default_factory=now)
    documents: int
    credit: Note = ""
    text_columns: list[str] = []
    label_column: str | None = None
    notes: list[Note] = []  # what was found, and done, while reading or editing
    parent: Id | None = None  # the dataset that this is a new version of
    version: int = 1
    first: Id | None = None  # the dataset that its versions began with

    @property
    def family(self) -> str:
        return self.first or self.id

    @property
    def base_name(self) -> str:
        number = self.version
        name = self.name.removeprefix(f"v{number} · ").removesuffix(f" v{number}" * (number > 1))
        return shown_name(self.id, name)

    @property
    def change(self) -> str:
        """What made this version."""
        return self.notes[-1] if self.version > 1 and self.notes else ""

    def renumber(self, version: int) -> None:
        """The number comes first, where no long name can hide it."""
        self.name, self.version = joined([f"v{version}", self.base_name], " · "), version
