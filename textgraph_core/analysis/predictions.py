"""A run's held-out predictions beside the documents and their labels."""

import numpy as np
import pandas as pd

from textgraph_core.arrays import Floats
from textgraph_core.data.dataset import Dataset
from textgraph_core.runs.run import Run


def top_two(probabilities: Floats, labels: list[str]) -> pd.DataFrame:
    """Columns predicted, confidence, runner_up and runner_up_confidence."""
    order = np.argsort(-probabilities, axis=1, kind="stable")[:, :2]
    names, values = np.array(labels)[order], np.take_along_axis(probabilities, order, axis=1)
    return pd.DataFrame(
        {
            "predicted": names[:, 0],
            "confidence": values[:, 0],
            "runner_up": names[:, 1],
            "runner_up_confidence": values[:, 1],
        }
    )


def beside_labels(probabilities: pd.DataFrame, dataset: Dataset) -> pd.DataFrame:
    """`top_two` for the dataset's rows in `probabilities`, with their text, label and split."""
    values, labels = probabilities.to_numpy(), list(probabilities.columns)
    table = dataset.frame.loc[probabilities.index, ["text", "label", "split"]]
    given = pd.Index(labels).get_indexer(pd.Index(table.label))
    table = table.join(top_two(values, labels).set_axis(table.index))
    return table.assign(
        label_confidence=np.where(given < 0, 0, values[np.arange(len(values)), given]),
        wrong=table.label != table.predicted,
    )


def held_out_predictions(run: Run, dataset: Dataset, split: str | None = None) -> pd.DataFrame:
    table = beside_labels(run.probabilities, dataset)
    return table if split is None else table[table.split == split]


def marked_uncalibrated(table: pd.DataFrame, calibrated: bool) -> pd.DataFrame:
    """A download with confidences travels without its page, so it carries the warning itself."""
    return table if calibrated else table.assign(confidence_is_calibrated="no")
