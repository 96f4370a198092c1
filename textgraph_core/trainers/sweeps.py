"""One setting at several values and seeds. The choice is made on validation, never on test."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from pydantic import AwareDatetime, BaseModel, Field, TypeAdapter

from textgraph_core.builders import builder_of
from textgraph_core.builders.settings import EDGE_CONTROLS
from textgraph_core.data.records import Id, now
from textgraph_core.errors import TextGraphError
from textgraph_core.models import entry_of
from textgraph_core.runs.records import Request, RunInfo, Value, new_id
from textgraph_core.runs.workspace import Workspace
from textgraph_core.settings import Option
from textgraph_core.storage import read_record, write_record
from textgraph_core.trainers.jobs import JobQueue
from textgraph_core.trainers.planned import Planned
from textgraph_core.trainers.training import checked_settings, title_of
from textgraph_core.translation.terms import setting_name

FORMAT = 1
MAX_RUNS = 100
# The settings that the app offers to sweep.
OFFERED = (
    "window",
    "k",
    "graph",
    "directed",
    "steps",
    "d",
    "orthogonality",
    "smoothness",
    "filter_width",
    "bidirectional",
    "bigrams",
    "layers",
)
# A first choice of values, for the numbers among them.
USUAL_VALUES: dict[str, list[Value]] = {
    "window": [2, 3, 5, 8],
    "encoder": ["none", "auto"],
    "k": [1, 3, 5, 8],
    "steps": [1, 2, 3, 4],
    "filter_width": [1, 2, 3, 5],
    "layers": [1, 2, 3],
    "d": [2, 5, 10, 20],
    "orthogonality": [0.0, 0.5, 1.0, 2.0],
    "smoothness": [0.0, 0.00001, 0.0001, 0.001],
}
# "Does the graph help?" is a sweep of this setting over EDGE_CONTROLS.
GRAPH_TEST = "edges"


class Cell(BaseModel):
    value: Value
    seed: int
    run: Id  # the id of its job, and then of its run


class Sweep(BaseModel):
    format: int = FORMAT
    id: Id
    created: AwareDatetime = Field(default_factory=now)
    dataset: Id
    request: Request
    setting: str
    cells: list[Cell]

    @property
    def values(self) -> list[Value]:
        """Numbers in rising order, and names as they were given."""
        given = list(dict.fromkeys(cell.value for cell in self.cells))
        return given if isinstance(given[0], str) else sorted(given)

    @property
    def seeds(self) -> int:
        return len(self.cells) // len(self.values)

    @property
    def runs(self) -> dict[Value, list[str]]:
        return {one: [cell.run for cell in self.cells if cell.value == one] for one in self.values}

    @property
    def planned(self) -> list[Planned]:
        # A sweep only compares accuracies, so it needs no calibration.
        shared = {"sweep": self.id, "calibrate": False}
        requests = (
            self.request.having({self.setting: cell.value}, seed=cell.seed, **shared)
            for cell in self.cells
        )
        cells = zip(self.cells, requests, strict=True)
        return [Planned(cell.run, self.dataset, request) for cell, request in cells]

    @property
    def is_graph_test(self) -> bool:
        return self.setting == GRAPH_TEST and {"real", "none"} <= set(self.values)

    @property
    def model_name(self) -> str:
        return title_of(self.request)


@dataclass(frozen=True)
class SweepResults:
    runs: pd.DataFrame  # value, seed, run, validation, test, for each finished cell
    # By value: seeds, and the mean and deviation of validation and test accuracy.
    summary: pd.DataFrame
    best: list[Value]  # all that share the highest mean validation accuracy


def usual_values(option: Option) -> list[Value]:
    if option.name == GRAPH_TEST:
        return list(EDGE_CONTROLS)
    if option.name == "graph":
        return [graph for graph in option.offered if _is_installed(graph)]
    if isinstance(option.default, bool):
        return [False, True]
    return USUAL_VALUES.get(option.name, list(option.choices))


def option_of(model: str, setting: str) -> Option:
    options, name = entry_of(model).settings.options(), setting.replace("-", "_")
    if name not in options:
        raise TextGraphError(
            "{model} has no setting {name!r}. It has: {names}.",
            model=model,
            name=name,
            names=", ".join(options),
        )
    return options[name]


def _is_installed(graph: str) -> bool:
    try:
        builder_of(graph).check()
    except TextGraphError:
        return False
    return True


def parse_values(option: Option, text: str) -> list[Value]:
    """Values with commas or spaces between them."""
    parts = text.replace(",", " ").replace("，", " ").split()
    try:
        values = [
            part
            if isinstance(option.default, str)
            else TypeAdapter(type(option.default)).validate_strings(part)
            for part in parts
        ]
    except ValueError:
        raise TextGraphError(
            "The values of {name} must be like {default}, with commas between.",
            name=setting_name(option.name),
            default=option.default,
        ) from None
    return [option.check(value) for value in values]


def plan_sweep(
    workspace: Workspace,
    dataset_id: str,
    request: Request,
    setting: str,
    values: Sequence[Value],
    seeds: int,
) -> Sweep:
    """Store a sweep whose cells go seed by seed, so that the whole curve appears early."""
    dataset = workspace.dataset(dataset_id)
    dataset.trainable_labels()
    workspace.check_writable()
    if not len(dataset.rows("validation")):
        raise TextGraphError(
            "A sweep chooses on validation, and this dataset is too small to have any."
        )
    values = list(dict.fromkeys(values))
    if len(values) < 2 or not 1 <= seeds * len(values) <= MAX_RUNS:
        raise TextGraphError(
            "A sweep needs two values or more, and from 2 to {max_runs} runs in all.",
            max_runs=MAX_RUNS,
        )
    cells = [
        Cell(value=value, seed=seed, run=new_id(request.model))
        for seed in range(seeds)
        for value in values
    ]
    sweep = Sweep(
        id=new_id("sweep"), dataset=dataset_id, request=request, setting=setting, cells=cells
    )
    if not all(checked_settings(one.request).applies(setting) for one in sweep.planned):
        raise TextGraphError(
            "{setting} has no effect with the model's other settings.",
            setting=setting_name(setting),
        )
    write_record(workspace.folder("sweep", sweep.id) / "sweep.json", sweep)
    return sweep


def queue_sweep(
    queue: JobQueue,
    dataset_id: str,
    request: Request,
    setting: str,
    values: Sequence[Value],
    seeds: int,
) -> Sweep:
    """Starts no worker."""
    sweep = plan_sweep(queue.workspace, dataset_id, request, setting, values, seeds)
    for one in sweep.planned:
        queue.add(one.dataset, one.request, one.id)
    return sweep


def submit_sweep(
    queue: JobQueue,
    dataset_id: str,
    request: Request,
    setting: str,
    values: Sequence[Value],
    seeds: int,
) -> Sweep:
    """Queue a sweep and see that it runs. While the same one is pending, that is the sweep."""
    wanted = (dataset_id, request, setting, set(values), seeds)
    with queue.lock("queue"):
        pending = {job.request.sweep for job in queue.pending()}
        same = (
            one
            for one in sweeps(queue.workspace)
            if one.id in pending
            and (one.dataset, one.request, one.setting, set(one.values), one.seeds) == wanted
        )
        sweep = next(same, None) or queue_sweep(queue, dataset_id, request, setting, values, seeds)
    queue.ensure_worker()
    return sweep


def sweeps(workspace: Workspace) -> list[Sweep]:
    """Newest first."""
    found = workspace.readable("sweep", lambda folder: read_record(folder, "sweep", Sweep, FORMAT))
    return sorted(found, key=lambda sweep: sweep.created, reverse=True)


def delete_sweep(queue: JobQueue, sweep: Sweep) -> bool:
    """Stop its jobs and delete its runs. False if it is gone already."""
    was_there = queue.workspace.delete("sweep", sweep.id)
    for cell in reversed(sweep.cells):
        queue.stop(cell.run)
        queue.workspace.delete("run", cell.run)
    return was_there


def sweep_results(sweep: Sweep, runs: Sequence[RunInfo]) -> SweepResults:
    by_id = {run.id: run for run in runs if not run.stopped}
    rows = [
        (
            cell.value,
            cell.seed,
            run.id,
            run.validation.accuracy,
            run.test.accuracy if run.test else None,
        )
        for cell in sweep.cells
        if (run := by_id.get(cell.run)) and run.validation
    ]
    table = pd.DataFrame(rows, columns=["value", "seed", "run", "validation", "test"])
    table = table.astype({"validation": float, "test": float})
    summary = table.groupby("value", sort=False).agg(
        seeds=("seed", "size"),
        validation=("validation", "mean"),
        validation_deviation=("validation", "std"),
        test=("test", "mean"),
        test_deviation=("test", "std"),
    )
    summary = summary.reindex([value for value in sweep.values if value in summary.index])
    best = summary.index[np.isclose(summary.validation, summary.validation.max(), rtol=1e-9)]
    return SweepResults(table, summary, best.tolist())
