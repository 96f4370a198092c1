"""Edits. Each makes a new version of a dataset, in which every document keeps its split."""

import hashlib
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

import pandas as pd

from textgraph_core.data.dataset import COLUMNS, Dataset
from textgraph_core.data.splits import copy_keys
from textgraph_core.errors import TextGraphError
from textgraph_core.figures import listed
from textgraph_core.translation import Phrase


@dataclass(frozen=True)
class Changes:
    labels: Mapping[int, str] = field(default_factory=dict)  # by row; an unlabelled one joins train
    dropped: Mapping[int, str] = field(default_factory=dict)  # by row, with the reason
    added: Mapping[str, str] = field(default_factory=dict)  # training texts, with their labels

    def __len__(self) -> int:
        return len({*self.labels, *self.dropped}) + len(self.added)


def revise(dataset: Dataset, changes: Changes) -> Dataset:
    """A corrected document keeps its original label beside the new one."""
    frame = dataset.frame.copy()
    labels = pd.Series(changes.labels, dtype=str).drop(list(changes.dropped), errors="ignore")
    labels = labels[labels != frame.label[labels.index]]
    if "" in {*labels, *changes.added.values()}:
        raise TextGraphError("A label cannot be empty.")
    confirmed = labels[frame.label[labels.index] == ""]
    new_texts = pd.Series([*frame.text[confirmed.index], *changes.added], dtype=str)
    if len(new_texts) and copy_keys(new_texts).isin(labelled_keys(dataset)).any():
        raise TextGraphError("One of these texts has a label in the dataset already.")
    frame.loc[labels.index, "label"] = labels
    frame.loc[confirmed.index, "original"] = confirmed
    frame.loc[confirmed.index, "split"] = "train"
    added = [
        (text, label, "train", label, label, place_of_added(text))
        for text, label in changes.added.items()
    ]
    corrected, new, dropped = (
        len(labels) - len(confirmed),
        len(confirmed) + len(added),
        len(changes.dropped),
    )
    parts = (
        Phrase("{count:,} label corrected", "{count:,} labels corrected", count=corrected)
        * bool(corrected),
        Phrase("{count:,} text added to training", "{count:,} texts added to training", count=new)
        * bool(new),
        Phrase("{count:,} row dropped", "{count:,} rows dropped", count=dropped) * bool(dropped),
    )
    done = list(filter(None, parts))
    if not done:
        raise TextGraphError("Nothing was changed.")
    frame = pd.concat([frame, pd.DataFrame(added, columns=COLUMNS)], ignore_index=True)
    return _next_version(dataset, frame, f"{listed(done)}.", changes.dropped)


def adopt_texts(dataset: Dataset, confirmed: Mapping[str, str]) -> Dataset:
    """Put texts into the training split, with the labels that a person confirmed for them."""
    frame = dataset.frame
    waiting = frame.text[(frame.label == "") & frame.text.isin(list(confirmed))]
    labels, own = dict(zip(waiting.index, waiting.map(confirmed), strict=True)), set(waiting)
    added = {text: label for text, label in confirmed.items() if text not in own}
    return revise(dataset, Changes(labels, added=added))


def labelled_keys(dataset: Dataset) -> pd.Series:
    return copy_keys(dataset.frame.text[dataset.frame.label != ""])


def place_of_added(text: str) -> str:
    return f"added {hashlib.sha256(text.encode()).hexdigest()[:12]}"


def merge_labels(dataset: Dataset, labels: Collection[str], into: str) -> Dataset:
    into = into.strip()
    if not into or not labels or set(labels) == {into}:
        raise TextGraphError("Choose the labels to merge, and give the merged label a name.")
    renamed = dict.fromkeys(labels, into)
    frame = dataset.frame.replace({"label": renamed, "original": renamed})
    return _next_version(
        dataset, frame, Phrase("Merged into {into}: {names}.", into=into, names=", ".join(labels))
    )


def exclude_labels(dataset: Dataset, labels: Collection[str]) -> Dataset:
    out = dataset.frame.label.isin(list(labels))
    if not out.any() or out.all():
        raise TextGraphError("Choose some of the labels to exclude, but not all of them.")
    dropped = dict.fromkeys(out.index[out], Phrase("its label was excluded"))
    return _next_version(
        dataset, dataset.frame, Phrase("Excluded: {names}.", names=", ".join(labels)), dropped
    )


def _next_version(
    dataset: Dataset, frame: pd.DataFrame, note: str, dropped: Mapping[int, str] | None = None
) -> Dataset:
    info, dropped = dataset.info, dropped or {}
    rows = frame.loc[list(dropped)]
    if len(rows) == len(frame):
        raise TextGraphError("That would leave no document.")
    skipped = pd.DataFrame(
        {
            "where": rows.place,
            "reason": list(dropped.values()),
            "content": rows.label + " | " + rows.text,
        }
    )
    version = Dataset.create(
        info.base_name,
        frame.drop(rows.index),
        pd.concat([dataset.skipped, skipped]),
        dataset.as_table(),
        **info.model_dump(include={"credit", "text_columns", "label_column"}),
        notes=[*info.notes, note],
        parent=info.id,
        first=info.family,
    )
    version.info.renumber(info.version + 1)
    return version
