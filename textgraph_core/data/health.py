"""What in a dataset would make its scores mislead."""

from dataclasses import dataclass

import numpy as np

from textgraph_core.arrays import Ints
from textgraph_core.data.dataset import Dataset
from textgraph_core.data.splits import copy_keys
from textgraph_core.figures import listed
from textgraph_core.text.segmenting import has_words
from textgraph_core.translation import Phrase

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
            Phrase("Held-out texts that are also in training"),
            Phrase(
                "The file's own split does this. A model may remember these test or validation "
                "texts, which flatters its score."
            ),
            leaked,
        ),
        (
            Phrase("Conflicting labels"),
            Phrase("The same text has different labels, so no model can get all of them right."),
            conflicting,
        ),
        (
            Phrase("Labels that training never sees"),
            Phrase(
                "These can never be predicted, and count as errors: {names}.",
                names=listed(list(untrained), 8),
            ),
            labels.isin(untrained),
        ),
        (
            Phrase("Very rare labels"),
            Phrase(
                "Under {rare_below} documents is too few to learn or score: {names}.",
                rare_below=RARE_BELOW,
                names=listed(list(rare), 8),
            ),
            labels.isin(rare),
        ),
        (
            Phrase("Imbalance"),
            Phrase(
                "{largest} has {most:,} documents and {smallest} has {fewest:,}. Read macro-F1 "
                "beside accuracy.",
                largest=largest,
                most=counts.iloc[0],
                smallest=smallest,
                fewest=counts.iloc[-1],
            ),
            (labels == smallest) & (counts.iloc[0] >= IMBALANCE * counts.iloc[-1]),
        ),
        (
            Phrase("Duplicates"),
            Phrase(
                "Copies count several times. A split made here keeps all copies of a text on one "
                "side."
            ),
            repeated,
        ),
        (
            Phrase("Texts with no words"),
            Phrase("They hold only punctuation or symbols, so all get the same prediction."),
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
