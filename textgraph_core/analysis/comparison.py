"""Runs side by side, and whether a difference between them is more than noise."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import bdtr

from textgraph_core.analysis.predictions import beside_labels, held_out_predictions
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


def mcnemar(wins: int, losses: int) -> float:
    """The exact test's p, from the documents on which only one of two runs is right."""
    return (
        min(1.0, 2 * float(bdtr(min(wins, losses), wins + losses, 0.5))) if wins + losses else 1.0
    )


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
            "caveats": " ".join(run.caveats()),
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
    """On `dataset`'s test documents. The runs may be of other versions with the same ones."""
    if {first.info.dataset.test_hash, second.info.dataset.test_hash} != {dataset.info.test_hash}:
        raise TextGraphError(
            "These runs have different test sets, so they cannot be compared document by document."
        )
    a, b = (_test_predictions(run, dataset) for run in (first, second))
    wins, losses = int((~a.wrong & b.wrong).sum()), int((a.wrong & ~b.wrong).sum())
    table = a[["text", "label"]].assign(first=a.predicted, second=b.predicted)
    return PairedComparison(table[a.predicted != b.predicted], wins, losses, mcnemar(wins, losses))


def _test_predictions(run: Run, dataset: Dataset) -> pd.DataFrame:
    if run.info.dataset.split_hash == dataset.info.split_hash:
        return held_out_predictions(run, dataset, "test")
    # Its stored predictions go by the rows of its own version.
    texts = dataset.frame.text[dataset.frame.split == "test"]
    values = run.predictor.probabilities(texts.tolist())
    return beside_labels(pd.DataFrame(values, texts.index, run.info.labels), dataset)
