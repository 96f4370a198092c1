"""The JSON records of a dataset."""

from datetime import UTC, datetime
from typing import Annotated

from pydantic import AwareDatetime, BaseModel, Field, StringConstraints

FORMAT = 1
ID_PATTERN = r"^[a-z0-9][a-z0-9-]{0,79}$"
Id = Annotated[str, StringConstraints(pattern=ID_PATTERN)]


def now() -> datetime:
    return datetime.now(UTC)


class DatasetReference(BaseModel):
    """How a run names its data. The hashes tell which runs can be compared."""

    id: Id
    name: str
    hash: str  # every text, label and split
    split_hash: str  # every text and split
    test_hash: str  # the test texts and their labels


class DatasetInfo(DatasetReference):
    format: int = FORMAT
    created: AwareDatetime = Field(default_factory=now)
    documents: int
    credit: str = ""
    text_columns: list[str] = []
    label_column: str | None = None
    notes: list[str] = []  # what was found, and done, while reading or editing
    parent: Id | None = None  # the dataset that this is a new version of
    version: int = 1
