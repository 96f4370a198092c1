"""Runs side by side, and whether a difference between them is more than noise."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from math import sqrt
from statistics import NormalDist

import pandas as pd
from scipy.special import bdtr

from textgraph_core.analysis.predictions import beside_labels, held_out_predictions
from textgraph_core.data.dataset import Dataset
from textgraph_core.errors import TextGraphError
from textgraph_core.figures import documents_in
from textgraph_core.models import BASELINE, MODELS
from textgraph_core.runs.records import Request, RunInfo
from textgraph_core.runs.run import Run
from textgraph_core.translation import Phrase, joined
from textgraph_core.translation.terms import on_dataset

SIGNIFICANCE = 0.05


def wilson_interval(accuracy: float, documents: int) -> tuple[float, float]:
    """The 95 % interval of an accuracy measured on this many documents."""
    # Written out, as loading scipy.stats would hold the first page with a score up.
    imagined = NormalDist().inv_cdf(0.975) ** 2 / documents  # z² more, half of them right
    centre = accuracy + imagined / 2
    spread = sqrt(imagined * (accuracy * (1 - accuracy) + imagined / 4))
    low, high = (end / (1 + imagined) for end in (centre - spread, centre + spread))
    return max(0.0, low), min(1.0, high)


def score_line(run: RunInfo) -> str:
    scores = run.scores
    low, high = wilson_interval(scores.accuracy, scores.documents)
    parts = [
        Phrase(
            "Accuracy {accuracy:.1%} ({low:.1f}–{high:.1f})",
            accuracy=scores.accuracy,
            low=100 * low,
            high=100 * high,
        ),
        Phrase("{accuracy:.1%} on the original test labels", accuracy=run.test_original.accuracy)
        if run.test_original
        else "",
        Phrase("macro-F1 {f1:.1%}", f1=scores.macro_f1),
        Phrase(
            "{wrong:,} wrong of {documents}",
            wrong=round(scores.documents * (1 - scores.accuracy)),
            documents=documents_in(run.scored_split, scores.documents),
        ),
    ]
    warnings = (joined(["⚠", caveat], " ") for caveat in run.caveats())
    return joined([joined(parts, " · "), *warnings], "\n")


def mcnemar(wins: int, losses: int) -> float:
    """The exact test's p, from the documents on which only one of two runs is right."""
    return min(1.0, 2 * float(bdtr(min(wins, losses), wins + losses, 0.5)))


def comparable_runs(
    own: Sequence[RunInfo], everything: Sequence[RunInfo], test_hash: str | None
) -> list[RunInfo]:
    """A dataset's `own` scored runs, and those of its other versions with the very same test set.

    The others' names say which version they are of. Sweeps' runs are left to their sweep.
    """
    scored = [run for run in own if run.test]
    others = [
        run.model_copy(update={"name": on_dataset(run.name, run.dataset.name)})
        for run in everything
        if run.dataset.test_hash == test_hash and run.test and not run.sweep and run not in scored
    ]
    return scored + others


def has_fair_baseline(runs: Sequence[RunInfo]) -> bool:
    """Beside a baseline without the emphasis, a graph would get the credit for that too."""
    return any(run.model == BASELINE and run.settings["emphasis"] for run in runs)


def missing_recipes(runs: Sequence[RunInfo]) -> list[Request]:
    """For each model that `runs` have with one recipe only, the request for its other one."""
    present = {(run.model, run.recipe) for run in runs}
    wanted = (
        Request(model=model, paper=paper)
        for model, entry in MODELS.items()
        if entry.has_paper_recipe and any(model == trained for trained, _ in present)
        for paper in (False, True)
    )
    return [request for request in wanted if (request.model, request.recipe) not in present]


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
            "recipe": run.recipe,
            "accuracy": run.test.accuracy,
            "low": low,
            "high": high,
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
            "encoder": run.encoder,
            "settings": json.dumps(run.settings, ensure_ascii=False),
            "dataset": run.dataset.name,
            "dataset_hash": run.dataset.hash,
        }
        for run in runs
        if run.test
        for low, high in [wilson_interval(run.test.accuracy, run.test.documents)]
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

    @property
    def verdict(self) -> str:
        if self.is_noise:
            return Phrase("That could well be noise (McNemar's p = {p:.2g}).", p=self.p_value)
        return Phrase("That is more than noise (McNemar's p = {p:.2g}).", p=self.p_value)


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
