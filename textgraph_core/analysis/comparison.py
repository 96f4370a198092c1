"""Runs side by side, and whether a difference between them is more than noise."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import bdtr, stdtrit

from textgraph_core.analysis.predictions import held_out_predictions
from textgraph_core.arrays import Floats
from textgraph_core.data.dataset import Dataset
from textgraph_core.errors import TextGraphError
from textgraph_core.runs.records import RunInfo
from textgraph_core.runs.run import Run

Z_95 = 1.96
SIGNIFICANCE = 0.05


def wilson_interval(accuracy: float, documents: int) -> tuple[float, float]:
    """The 95 % interval of an accuracy measured on this many documents."""
    spread = Z_95**2 / documents
    half = np.sqrt(spread * accuracy * (1 - accuracy) + spread**2 / 4)
    centre = accuracy + spread / 2
    return float((centre - half) / (1 + spread)), float((centre + half) / (1 + spread))


def run_table(runs: Sequence[RunInfo]) -> pd.DataFrame:
    """Runs with one test set, the most accurate first, with all that it takes to repeat each."""
    if len({run.dataset.test_hash for run in runs}) > 1:
        raise TextGraphError(
            "These runs have different test sets, so they cannot be ranked together."
        )
    rows = [
        {
            "run": run.id,
            "name": run.name,
            "model": run.model,
            "accuracy": run.test.accuracy,
            "low": wilson_interval(run.test.accuracy, run.test.documents)[0],
            "high": wilson_interval(run.test.accuracy, run.test.documents)[1],
            "macro_f1": run.test.macro_f1,
            "accuracy_on_original_labels": run.test_original.accuracy
            if run.test_original
            else None,
            "validation_accuracy": run.validation.accuracy if run.validation else None,
            "seconds": run.seconds,
            "megabytes": run.size / 1e6,
            "seed": run.seed,
            "vectors": run.vectors,
            "settings": json.dumps(run.settings, ensure_ascii=False),
            "dataset": run.dataset.name,
            "dataset_hash": run.dataset.hash,
        }
        for run in runs
        if run.test
    ]
    return (
        pd.DataFrame(rows).sort_values("accuracy", ascending=False, kind="stable")
        if rows
        else pd.DataFrame()
    )


@dataclass(frozen=True)
class PairedComparison:
    disagreements: pd.DataFrame  # text, label, first and second (each run's prediction)
    only_first_right: int
    only_second_right: int
    p_value: float  # McNemar's exact test

    @property
    def is_noise(self) -> bool:
        return self.p_value >= SIGNIFICANCE


def compare_pair(first: Run, second: Run, dataset: Dataset) -> PairedComparison:
    one, other = first.info.dataset, second.info.dataset
    if (one.split_hash, one.test_hash) != (other.split_hash, other.test_hash):
        raise TextGraphError(
            "These runs have different splits, so they cannot be compared document by document."
        )
    a, b = (held_out_predictions(run, dataset, "test") for run in (first, second))
    wins, losses = int((~a.wrong & b.wrong).sum()), int((a.wrong & ~b.wrong).sum())
    p_value = (
        min(1.0, 2 * float(bdtr(min(wins, losses), wins + losses, 0.5))) if wins + losses else 1.0
    )
    table = a[["text", "label"]].assign(first=a.predicted, second=b.predicted)
    return PairedComparison(table[a.predicted != b.predicted], wins, losses, p_value)


def graph_verdict(accuracies: pd.DataFrame) -> str:
    """One line from columns value (real, none or shuffled) and test, with several seeds each."""
    groups = {value: group.test.to_numpy() for value, group in accuracies.groupby("value")}
    (gain, clear), (shuffled_gain, shuffled_clear) = (
        _difference(groups["real"], groups[control]) for control in ("none", "shuffled")
    )
    figures = (
        f"{100 * gain:+.1f} points against no edges, {100 * shuffled_gain:+.1f} against "
        "shuffled edges"
    )
    if clear and gain < 0:
        return f"No: the graph does harm here ({figures})."
    if not clear:
        return f"No: any gain is within the spread over seeds ({figures})."
    if shuffled_clear and shuffled_gain > 0:
        return f"Yes: the graph helps, by more than the spread over seeds ({figures})."
    return f"Partly: edges help, but shuffled ones do as well ({figures})."


def _difference(one: Floats, other: Floats) -> tuple[float, bool]:
    """The difference of the means, and whether a t-test tells it from zero."""
    gap = float(one.mean() - other.mean())
    error = np.sqrt(one.var(ddof=1) / len(one) + other.var(ddof=1) / len(other))
    return gap, bool(
        abs(gap) > max(stdtrit(len(one) + len(other) - 2, 1 - SIGNIFICANCE / 2) * error, 1e-9)
    )
