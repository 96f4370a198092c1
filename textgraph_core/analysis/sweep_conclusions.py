"""What a finished sweep shows, in words that claim no more than its documents and seeds allow."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from textgraph_core.analysis.paired import NEGLIGIBLE, Gain, Verdict, paired_gain
from textgraph_core.arrays import Flags
from textgraph_core.data.dataset import Dataset
from textgraph_core.figures import counted, listed
from textgraph_core.runs.records import Value
from textgraph_core.runs.run import read_probabilities
from textgraph_core.runs.workspace import Workspace

RunsByValue = Mapping[Value, Sequence[str]]  # the ids, in the order of their seeds
HEADLINES: dict[Verdict, str] = {
    "helps": "Yes: the graph helps {}.",
    "harms": "No: the graph harms {}.",
    "no-effect": f"No: the graph moves {{}} by {100 * NEGLIGIBLE:g} point at most.",
    "cannot-tell": "Cannot tell whether the graph helps {}.",
}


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
    against = "; ".join(
        f"against {'no' if name == 'none' else name} edges, {gain}" for name, gain in gains.items()
    )
    evidence = (
        f"Accuracy {against}. In brackets is the 95 % interval over "
        f"{counted(documents, f'{split} document')} and {counted(seeds, 'seed')}."
    )
    verdict = gains["none"].verdict
    if verdict == "cannot-tell":
        evidence += " It takes two seeds." if seeds < 2 else " More of either would narrow it."
    elif verdict == "helps" and "shuffled" in gains and gains["shuffled"].verdict != "helps":
        evidence += " The right edges are not clearly better than shuffled ones."
    return GraphTest(gains, HEADLINES[verdict].format(f"{model} on {dataset.info.name}"), evidence)


def best_value(
    runs: RunsByValue, workspace: Workspace, dataset: Dataset, model: str, setting: str
) -> str:
    """Which value leads on validation, and over which others that lead is more than noise."""
    right = _right(runs, workspace, dataset, "validation")
    subject = f"{model} on {dataset.info.name}"
    top = max(flags.sum() for flags in right.values())
    best, *tied = (value for value in right if right[value].sum() == top)
    score = f"{right[best].mean():.1%} on {counted(right[best].shape[1], 'validation document')}"
    if len(tied) + 1 == len(right):
        return f"{subject}: all values of {setting} tie, at {score}."
    unclear = [
        value
        for value in right
        if right[value].sum() < top and paired_gain(right[best], right[value]).verdict != "helps"
    ]
    leaders = f"{setting} {_listed([best, *tied])}"
    lead = f"{leaders} tie at the top" if tied else f"{leaders} scores highest"
    noise = f"The lead over {_listed(unclear)} could be noise."
    return f"{subject}: {lead}, at {score}. {noise if unclear else 'The lead is more than noise.'}"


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
