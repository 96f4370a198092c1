"""What a finished sweep shows, in words that claim no more than its documents and seeds allow."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from textgraph_core.analysis.paired import NEGLIGIBLE, Gain, Verdict, paired_gain
from textgraph_core.arrays import Flags
from textgraph_core.data.dataset import Dataset
from textgraph_core.figures import counted, documents_in, listed
from textgraph_core.runs.records import Value
from textgraph_core.runs.run import read_probabilities
from textgraph_core.runs.workspace import Workspace
from textgraph_core.translation import Phrase, joined, sentences
from textgraph_core.translation.terms import on_dataset, setting_name, term

RunsByValue = Mapping[Value, Sequence[str]]  # the ids, in the order of their seeds


@dataclass(frozen=True)
class GraphTest:
    gains: dict[Value, Gain]  # of the real edges over each control
    headline: str
    evidence: str

    @property
    def verdict(self) -> Verdict:
        return self.gains["none"].verdict


def graph_test(runs: RunsByValue, workspace: Workspace, dataset: Dataset, model: str) -> GraphTest:
    """`runs` are by the setting `edges`, and `model` is what to call the model."""
    split = "test" if len(dataset.rows("test")) else "validation"
    right = _right(runs, workspace, dataset, split)
    gains = {name: paired_gain(right["real"], right[name]) for name in right if name != "real"}
    seeds, documents = right["real"].shape
    against = [
        Phrase("against no edges, {gain}", gain=gain.describe())
        if name == "none"
        else Phrase("against {kind} edges, {gain}", kind=term(str(name)), gain=gain.describe())
        for name, gain in gains.items()
    ]
    evidence = Phrase(
        "Accuracy {differences}. In brackets is the 95 % interval over {documents} and {seeds}.",
        differences=joined(against, Phrase("; ", context="between clauses")),
        documents=documents_in(split, documents),
        seeds=counted(seeds, "seed"),
    )
    verdict, remark = gains["none"].verdict, ""
    if verdict == "cannot-tell":
        remark = (
            Phrase("It takes two seeds.")
            if seeds < 2
            else Phrase("More of either would narrow it.")
        )
    elif verdict == "helps" and "shuffled" in gains and gains["shuffled"].verdict != "helps":
        remark = Phrase("The right edges are not clearly better than shuffled ones.")
    return GraphTest(
        gains, _headline(verdict, model, dataset.info.name), sentences(evidence, remark)
    )


def _headline(verdict: Verdict, model: str, dataset: str) -> str:
    names: dict[str, Any] = {"model": model, "dataset": dataset}
    return {
        "helps": Phrase("Yes: the graph helps {model} on {dataset}.", **names),
        "harms": Phrase("No: the graph harms {model} on {dataset}.", **names),
        "no-effect": Phrase(
            "No: the graph moves {model} on {dataset} by {points:g} point at most.",
            points=100 * NEGLIGIBLE,
            **names,
        ),
        "cannot-tell": Phrase("Cannot tell whether the graph helps {model} on {dataset}.", **names),
    }[verdict]


def best_value(
    runs: RunsByValue, workspace: Workspace, dataset: Dataset, model: str, setting: str
) -> str:
    """Which value leads on validation, and over which others that lead is more than noise."""
    right = _right(runs, workspace, dataset, "validation")

    top = max(flags.sum() for flags in right.values())
    best, *tied = (value for value in right if right[value].sum() == top)
    facts: dict[str, Any] = {
        "subject": on_dataset(model, dataset.info.name),
        "setting": setting_name(setting),
        "score": right[best].mean(),
        "documents": documents_in("validation", right[best].shape[1]),
    }
    if len(tied) + 1 == len(right):
        return Phrase(
            "{subject}: all values of {setting} tie, at {score:.1%} on {documents}.", **facts
        )
    unclear = [
        value
        for value in right
        if right[value].sum() < top and paired_gain(right[best], right[value]).verdict != "helps"
    ]
    facts["values"] = _listed([best, *tied])
    return sentences(
        Phrase(
            "{subject}: {setting} {values} tie at the top, at {score:.1%} on {documents}.", **facts
        )
        if tied
        else Phrase(
            "{subject}: {setting} {values} scores highest, at {score:.1%} on {documents}.", **facts
        ),
        Phrase("The lead over {values} could be noise.", values=_listed(unclear))
        if unclear
        else Phrase("The lead is more than noise."),
    )


def _listed(values: Sequence[Value]) -> str:
    return listed(list(map(str, values)))


def _right(
    runs: RunsByValue, workspace: Workspace, dataset: Dataset, split: str
) -> dict[Value, Flags]:
    """For each value, (seeds, documents): whether that run is right on that document."""
    labels = dataset.frame.label[dataset.frame.split == split]

    def of_run(run_id: str) -> Flags:
        probabilities = read_probabilities(workspace.find("run", run_id))
        return np.asarray(probabilities.loc[labels.index].idxmax(axis=1) == labels)

    return {value: np.stack([of_run(run_id) for run_id in ids]) for value, ids in runs.items()}
