"""A sweep from its start to its conclusion, for Python and the command line."""

from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from textgraph_core.analysis.sweep_conclusions import GraphTest, best_value, graph_test
from textgraph_core.data.dataset import Dataset
from textgraph_core.errors import TextGraphError
from textgraph_core.models import DEFAULT_MODEL, entry_of
from textgraph_core.pictures.picture import FIGURES
from textgraph_core.reports import printed_table
from textgraph_core.reports.printed_table import PrintedTable
from textgraph_core.reports.table import Data, mean_and_deviation, opened
from textgraph_core.runs.records import Request, Value
from textgraph_core.runs.workspace import Workspace
from textgraph_core.storage import suffix_of
from textgraph_core.trainers.planned import train_here
from textgraph_core.trainers.sweeps import (
    Sweep,
    SweepResults,
    option_of,
    plan_sweep,
    sweep_results,
    usual_values,
)
from textgraph_core.trainers.training import settings_of, title_of
from textgraph_core.translation import Phrase, sentences
from textgraph_core.translation.terms import capitalised, on_dataset, setting_name, term

SUFFIXES = (*printed_table.SUFFIXES, *FIGURES)


@dataclass(frozen=True, repr=False)
class SweepOutcome(SweepResults):
    sweep: Sweep
    dataset_name: str
    conclusion: str
    tested: GraphTest | None  # for a sweep over `edges`

    @property
    def verdict(self) -> str | None:
        return self.tested.verdict if self.tested else None

    def file(self, suffix: str) -> bytes:
        sweep = self.sweep
        if suffix in printed_table.SUFFIXES:
            return sweep_table(sweep, self, self.conclusion).file(suffix)
        from textgraph_core.pictures.charts import sweep_figure

        runs = self.runs.sort_values(
            "value", key=lambda c: c.map(sweep.values.index), kind="stable"
        )
        title = on_dataset(sweep.model_name, self.dataset_name)
        return sweep_figure(runs, shown_split(sweep, self), sweep.setting, title, suffix)

    def save(self, path: str | PathLike[str]) -> None:
        """Its table as .csv, .md or .tex, or its chart as .svg, .png or .pdf."""
        Path(path).write_bytes(self.file(suffix_of(path, SUFFIXES)))

    def __repr__(self) -> str:
        return f"{self.summary.round(4).to_string()}\n{self.conclusion}"

    def _repr_html_(self) -> str:
        return sweep_table(self.sweep, self, self.conclusion)._repr_html_()


def sweep(
    data: Data,
    model: Request | str = DEFAULT_MODEL,
    *,
    over: str,
    values: Sequence[Value] | None = None,
    seeds: int = 3,
    workspace: Workspace | None = None,
) -> SweepOutcome:
    """Train `model`, a name or a request, at each value of one setting. The runs are saved."""
    workspace = workspace or Workspace()
    request = Request(model=model) if isinstance(model, str) else model
    option, dataset = option_of(request.model, over), opened(data, workspace)
    values = usual_values(option) if values is None else list(map(option.check, values))
    workspace.check_writable()
    workspace.add_dataset(dataset)
    planned = plan_sweep(workspace, dataset.info.id, request, option.name, values, seeds)
    for one, why in train_here(workspace, planned.planned):
        raise TextGraphError("{title} failed. {why}", title=title_of(one.request), why=why)
    if not (outcome := outcome_of(planned, workspace, dataset)):
        raise TextGraphError("Some of the sweep's runs were deleted in the app.")
    return outcome


def outcome_of(sweep: Sweep, workspace: Workspace, dataset: Dataset) -> SweepOutcome | None:
    """None unless all its runs are there."""
    results, tested = sweep_results(sweep, workspace.runs()), None
    if len(results.runs) < len(sweep.cells):
        return None
    if sweep.is_graph_test:
        tested = graph_test(sweep.runs, workspace, dataset, sweep.model_name)
        conclusion: str = sentences(tested.headline, tested.evidence, controls_of(sweep.request))
    else:
        conclusion = best_value(sweep.runs, workspace, dataset, sweep.model_name, sweep.setting)
    return SweepOutcome(
        **vars(results),
        sweep=sweep,
        dataset_name=dataset.info.name,
        conclusion=conclusion,
        tested=tested,
    )


def controls_of(request: Request) -> str:
    """What a graph test's controls take away."""
    controls = entry_of(request.model).family.value
    if settings_of(request).encoder_name:
        return sentences(
            controls, Phrase("The encoder has read the whole text, so words still have context.")
        )
    return controls


def shown_split(sweep: Sweep, results: SweepResults) -> str:
    """A sweep shows validation only, so nobody chooses by test. The graph test chooses nothing."""
    return "test" if sweep.is_graph_test and results.runs.test.notna().all() else "validation"


def sweep_table(sweep: Sweep, results: SweepResults, conclusion: str = "") -> PrintedTable:
    split, runs = shown_split(sweep, results), results.runs
    scores = {value: (100 * runs[split][runs.value == value]).tolist() for value in sweep.values}
    return PrintedTable(
        [
            setting_name(sweep.setting),
            Phrase("{split} accuracy, %", split=capitalised(term(split))),
            Phrase("Seeds"),
        ],
        [
            [term(str(value)), mean_and_deviation(own), str(len(own))]
            for value, own in scores.items()
        ],
        conclusion
        or Phrase("{model}: mean ± standard deviation over seeds.", model=sweep.model_name),
    )
