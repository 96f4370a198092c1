"""Labelling new texts with a run: whole files, the review threshold, and pseudo-labels."""

from collections.abc import Callable
from dataclasses import dataclass

import pandas as pd

from textgraph_core.analysis.comparison import wilson_interval
from textgraph_core.analysis.predictions import (
    beside_labels,
    held_out_predictions,
    marked_uncalibrated,
    top_two,
)
from textgraph_core.arrays import Floats
from textgraph_core.data.assembling import texts_of
from textgraph_core.data.columns import choose_columns
from textgraph_core.data.dataset import Dataset
from textgraph_core.data.giving_back import written
from textgraph_core.data.splits import copy_keys
from textgraph_core.data.table import ReadOptions, Table
from textgraph_core.data.versions import labelled_keys
from textgraph_core.errors import TextGraphError
from textgraph_core.figures import counted
from textgraph_core.models.classifier import Predictor
from textgraph_core.runs.run import Run
from textgraph_core.translation import Phrase, sentences

DEFAULT_THRESHOLD = 0.8
TEXTS_AT_ONCE = 2000


@dataclass(frozen=True)
class Automation:
    """What a confidence threshold does to documents that the model did not train on."""

    documents: int
    automated: int  # those at or above the threshold
    right: int  # of the automated ones

    def describe(self) -> str:
        share = Phrase(
            "{share:.0%} automated: {automated:,} of {documents}.",
            share=self.automated / self.documents,
            automated=self.automated,
            documents=counted(self.documents, "held-out document"),
        )
        if not self.automated:
            return share
        correct = self.right / self.automated
        low, high = wilson_interval(correct, self.automated)
        return sentences(
            share,
            Phrase(
                "{right:,} of them are right: {correct:.0%} (95% interval {low:.0f}–{high:.0f}).",
                right=self.right,
                correct=correct,
                low=100 * low,
                high=100 * high,
            ),
        )


def automation(run: Run, dataset: Dataset, threshold: float) -> Automation | None:
    """On validation and calibration's folds. Choosing a threshold on test would flatter it."""
    folds = beside_labels(run.predictor.fold_probabilities(), dataset)
    answers = pd.concat([held_out_predictions(run, dataset, "validation"), folds])
    if answers.empty:
        return None
    confident = answers[answers.confidence >= threshold]
    return Automation(len(answers), len(confident), len(confident) - int(confident.wrong.sum()))


def table_texts(table: Table, options: ReadOptions) -> pd.Series:
    """One text for each row, empty ones included."""
    return texts_of(table, choose_columns(table.cells, options, labelled=False).text)


def predict_texts(
    predictor: Predictor,
    texts: pd.Series,
    each_part: Callable[[Floats], object] = lambda _: None,
) -> pd.DataFrame:
    """`top_two`, `calibrated`, `has_text`, and `readable`: whether any of the words is known.

    All probabilities would take gigabytes for a large file, so only `each_part` gets to see them.
    """
    parts = []
    for start in range(0, len(texts) or 1, TEXTS_AT_ONCE):
        corpus = predictor.split(texts.iloc[start : start + TEXTS_AT_ONCE].tolist())
        readable = predictor.lead.unreadable(corpus) < 1
        probabilities = predictor.probabilities(corpus)
        parts.append(top_two(probabilities, predictor.labels).assign(readable=readable))
        each_part(probabilities)
    table = pd.concat(parts).set_axis(texts.index)
    return table.assign(calibrated=predictor.calibrated, has_text=texts.str.strip() != "")


def check_threshold(threshold: float) -> None:
    if not 0 <= threshold <= 1:
        raise TextGraphError("The threshold must be from 0 to 1, such as 0.8.")


def new_columns(predictions: pd.DataFrame, threshold: float) -> pd.DataFrame:
    """The label, confidence, runner-up and a mark for review, of each row that has a text."""
    check_threshold(threshold)
    rows = predictions[predictions.has_text]
    unsure = (rows.confidence < threshold) | ~rows.readable
    columns = {
        "predicted_label": rows.predicted,
        "confidence": rows.confidence.astype(float).round(4),
        "runner_up": rows.runner_up,
        "needs_review": unsure.map({True: "yes", False: "no"}),
    }
    return marked_uncalibrated(pd.DataFrame(columns), bool(rows.calibrated.all()))


def labelled_file(table: Table, added: pd.DataFrame, suffix: str) -> bytes:
    """The user's own file with the `new_columns`."""
    original, cells = table.original, {}
    for name, column in added.items():
        free = str(name)
        while free in original.plan.columns:  # the file may have been labelled before
            free += "_new"
        cells[free] = column
    return written(original, cells, suffix)


def pseudo_labels(
    predictor: Predictor, dataset: Dataset, texts: pd.Series, most: int = 100
) -> pd.DataFrame:
    """The most confident predictions for new texts, with each label taking its turn.

    A copy of a labelled text is never offered: it could carry a test document into training.
    """
    keys = copy_keys(texts)
    texts = texts[~keys.isin(labelled_keys(dataset)) & ~keys.duplicated()].reset_index(drop=True)
    offers = predict_texts(predictor, texts).assign(text=texts)
    offers = offers[offers.readable].sort_values("confidence", ascending=False, kind="stable")
    turn = offers.groupby("predicted").cumcount().sort_values(kind="stable")
    chosen = offers[offers.index.isin(turn.index[:most])]
    return chosen[["text", "predicted", "confidence"]].reset_index(drop=True)
