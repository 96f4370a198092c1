"""What a person has decided about documents. It is stored at once, and holds in later versions."""

from collections.abc import Mapping
from typing import Literal

from filelock import FileLock
from pydantic import BaseModel

from textgraph_core.data.dataset import Dataset
from textgraph_core.data.store import DatasetStore
from textgraph_core.data.versions import Changes
from textgraph_core.storage import read_record, write_record
from textgraph_core.translation import Phrase

FORMAT = 1
Topic = Literal["labels", "duplicates", "offers"]
DROPPED: dict[Topic, str] = {
    "labels": Phrase("dropped in review"),
    "duplicates": Phrase("a copy of another document"),
    "offers": Phrase("dropped in review"),
}


class Decision(BaseModel):
    was: str  # the label when it was decided
    label: str | None  # the same to keep it; None to drop the row
    text: str | None = None  # of an offer that is not in the dataset

    @property
    def keeps(self) -> bool:
        return self.label == self.was


class Review(BaseModel):
    format: int = FORMAT
    decisions: dict[Topic, dict[str, Decision]] = {}  # by the document's place

    def of(self, topic: Topic, dataset: Dataset) -> dict[str, Decision]:
        """Those that stand in this version: all that keep, and those not yet carried out."""
        decided = self.decisions.get(topic, {})
        rows = dataset.frame[dataset.frame.place.isin(list(decided))]
        labels = dict(zip(rows.place, rows.label, strict=True))
        gone = set(dataset.skipped["where"])
        return {
            place: one
            for place, one in decided.items()
            if one.keeps
            or (labels[place] == one.was if place in labels else one.text and place not in gone)
        }

    def changes(self, dataset: Dataset) -> Changes:
        decided = [place for of_topic in self.decisions.values() for place in of_topic]
        places = dataset.frame.place[dataset.frame.place.isin(decided)]
        rows = dict(zip(places, places.index, strict=True))
        labels, dropped = {}, {}
        added: dict[str, str] = {}
        for topic in self.decisions:
            for place, one in self.of(topic, dataset).items():
                if one.keeps:
                    continue
                if place not in rows:
                    added |= {one.text: one.label} if one.text and one.label else {}
                elif one.label is None:
                    dropped[rows[place]] = DROPPED[topic]
                else:
                    labels[rows[place]] = one.label
        return Changes(labels, dropped, added)


def read_review(store: DatasetStore, dataset: Dataset) -> Review:
    folder = store.folder("review", dataset.info.family)
    exists = (folder / "review.json").exists()
    return read_record(folder, "review", Review, FORMAT) if exists else Review()


def decide(
    store: DatasetStore, dataset: Dataset, topic: Topic, decisions: Mapping[str, Decision | None]
) -> dict[str, Decision | None]:
    """None takes a decision back. Returns what stood before, which undoes this."""
    with FileLock(store.root / "locks" / "review.lock"):
        review = read_review(store, dataset)
        stored = review.decisions.get(topic, {})
        review.decisions[topic] = {p: one for p, one in {**stored, **decisions}.items() if one}
        write_record(store.folder("review", dataset.info.family) / "review.json", review)
    return {place: stored.get(place) for place in decisions}


def forget_carried_out(store: DatasetStore, dataset: Dataset) -> None:
    """Once a version holds `dataset`'s changes, only the decisions that change nothing are left."""
    review = read_review(store, dataset)
    for topic in review.decisions:
        standing = review.of(topic, dataset).items()
        done = [p for p, one in standing if not one.keeps and (one.label or one.text is None)]
        decide(store, dataset, topic, dict.fromkeys(done))
