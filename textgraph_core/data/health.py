"""What in a dataset would make its scores mislead."""

from dataclasses import dataclass

import numpy as np

from textgraph_core.arrays import Ints
from textgraph_core.data.dataset import Dataset
from textgraph_core.data.splits import copy_keys
from textgraph_core.figures import listed
from textgraph_core.text.segmenting import has_words

RARE_BELOW = 5
IMBALANCE = 10


@dataclass(frozen=True)
class Finding:
    title: str
    detail: str
    rows: Ints
    is_about_copies: bool


def findings(dataset: Dataset) -> list[Finding]:
    """The most serious first."""
    frame = dataset.frame[dataset.frame.label != ""]
    if frame.empty:
        return []
    keys, labels, train = copy_keys(frame.text), frame.label, frame.split == "train"
    counts = labels.value_counts()
    rare = counts.index[counts < RARE_BELOW]
    untrained = counts.index.difference(labels[train].unique().tolist())
    largest, smallest = counts.index[0], counts.index[-1]
    leaked = ~train & keys.isin(keys[train])
    conflicting = labels.groupby(keys).transform("nunique") > 1
    repeated = keys.duplicated(keep=False)
    checks = [
        (
            "Held-out texts that are also in training",
            "The file's own split does this. A model may remember these test or validation "
            "texts, which flatters its score.",
            leaked,
        ),
        (
            "Conflicting labels",
            "The same text has different labels, so no model can get all of them right.",
            conflicting,
        ),
        (
            "Labels that training never sees",
            f"These can never be predicted, and count as errors: {listed(list(untrained), 8)}.",
            labels.isin(untrained),
        ),
        (
            "Very rare labels",
            f"Under {RARE_BELOW} documents is too few to learn or score: {listed(list(rare), 8)}.",
            labels.isin(rare),
        ),
        (
            "Imbalance",
            f"{largest} has {counts.iloc[0]:,} documents and {smallest} has {counts.iloc[-1]:,}. "
            "Read macro-F1 beside accuracy.",
            (labels == smallest) & (counts.iloc[0] >= IMBALANCE * counts.iloc[-1]),
        ),
        (
            "Duplicates",
            "Copies count several times. A split made here keeps all copies of a text on one side.",
            repeated,
        ),
        (
            "Texts with no words",
            "They hold only punctuation or symbols, so all get the same prediction.",
            ~frame.text.map(has_words),
        ),
    ]
    return [
        Finding(
            title,
            detail,
            np.asarray(keys[flags].sort_values(kind="stable").index),
            any(flags is copies for copies in (leaked, conflicting, repeated)),
        )
        for title, detail, flags in checks
        if flags.any()
    ]
