"""Scores of a predictor on a dataset's held-out documents, through the same path as `predict`."""

import numpy as np
import pandas as pd

from textgraph_core.data.dataset import Dataset
from textgraph_core.data.downloading import Progress
from textgraph_core.models.classifier import Predictor
from textgraph_core.runs.records import RunInfo, Scores
from textgraph_core.runs.run import Run

ENCODED_TEXTS = 500  # between two reports of progress
READABLE_LABELS = 16  # in a confusion matrix


def scored_run(
    info: RunInfo, predictor: Predictor, dataset: Dataset, progress: Progress = lambda _: None
) -> Run:
    held_out = dataset.frame[dataset.frame.split.isin(["validation", "test"])]
    texts, parts = held_out.text.tolist(), []
    step = ENCODED_TEXTS if predictor.has_encoder else len(texts) + 1
    for start in range(0, len(texts) or 1, step):
        progress(start / max(len(texts), 1))
        parts.append(predictor.probabilities(texts[start : start + step]))
    values = np.concatenate(parts)
    predicted = pd.Series(np.array(predictor.labels)[values.argmax(axis=1)], held_out.index)
    validation, test = (held_out[held_out.split == split] for split in ("validation", "test"))
    info.validation = score(validation.label, predicted)
    info.test = score(test.label, predicted)
    edited = (test.label != test.original).any()
    info.test_original = score(test.original, predicted) if edited else None
    return Run(info, predictor, pd.DataFrame(values, held_out.index, predictor.labels))


def score(given: pd.Series, predicted: pd.Series) -> Scores | None:
    if given.empty:
        return None
    pairs = pd.DataFrame({"given": given, "predicted": predicted[given.index]})
    cells = pairs.value_counts().sort_index().reset_index()
    confusion = [(str(a), str(b), int(count)) for a, b, count in cells.to_numpy()]
    return Scores(
        documents=len(given),
        accuracy=float((pairs.given == pairs.predicted).mean()),
        confusion=confusion,
    )


def confusion_matrix(confusion: list[tuple[str, str, int]]) -> pd.DataFrame:
    """Given labels down, predicted labels across."""
    cells = pd.DataFrame(confusion, columns=["given", "predicted", "documents"])
    labels = sorted({*cells.given, *cells.predicted})
    matrix = cells.pivot(index="given", columns="predicted", values="documents")
    return matrix.reindex(index=labels, columns=labels).fillna(0).astype(int)


def per_label(scores: Scores) -> pd.DataFrame:
    """Precision, recall, F1 and counts by label. A share of no documents is missing, not zero."""
    counters = (*scores.totals(), scores.right())
    labels = pd.Index(sorted(set().union(*counters)), name="label")
    given, predicted, right = (
        pd.Series([of[label] for label in labels], labels) for of in counters
    )
    columns = {
        "documents": given,
        "errors": given - right,
        "precision": right / predicted,
        "recall": right / given,
        "f1": pd.Series(scores.f1()),
    }
    return pd.DataFrame(columns, index=labels)


def most_confused(matrix: pd.DataFrame) -> pd.DataFrame:
    """As many labels as stay readable, taken from the largest confusions down."""
    if len(matrix) <= READABLE_LABELS:
        return matrix
    counts = matrix.to_numpy().copy()
    np.fill_diagonal(counts, 0)
    largest = np.column_stack(
        np.unravel_index(np.argsort(-counts, axis=None, kind="stable"), counts.shape)
    )
    kept = np.sort(pd.unique(largest.ravel())[:READABLE_LABELS])
    return matrix.iloc[kept, kept]
