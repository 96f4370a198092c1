"""Models by datasets, as mean ± deviation over seeds."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from os import PathLike
from statistics import fmean, stdev

import pandas as pd

from textgraph_core.analysis.graph_sizes import graph_sizes
from textgraph_core.data.dataset import Dataset
from textgraph_core.data.loading import load_dataset
from textgraph_core.data.records import DatasetReference
from textgraph_core.errors import TextGraphError
from textgraph_core.reports.printed_table import PrintedTable
from textgraph_core.runs.records import Request, RunInfo
from textgraph_core.runs.workspace import Workspace
from textgraph_core.trainers.planned import train_here
from textgraph_core.trainers.table_rows import row_title
from textgraph_core.trainers.tables import Table, plan_table
from textgraph_core.translation import Phrase, joined, sentences, tr
from textgraph_core.translation.terms import on_dataset, titled

Data = Dataset | str | PathLike[str]
SCORES: dict[str, tuple[str, Callable[[RunInfo], float | None]]] = {
    "accuracy": (Phrase("Test accuracy"), lambda run: run.scores.accuracy),
    "macro-f1": (Phrase("Test macro-F1"), lambda run: run.scores.macro_f1),
    "validation": (
        Phrase("Validation accuracy"),
        lambda run: run.validation.accuracy if run.validation else None,
    ),
}


@dataclass(frozen=True, repr=False, kw_only=True)
class ScoreTable(PrintedTable):
    id: str
    # One line for each finished run: row, dataset, seed, score (a share of 1), seconds and run.
    runs: pd.DataFrame
    notes: list[str]  # what the runs say of themselves, and why any failed
    is_complete: bool


def table(
    datasets: Sequence[Data],
    rows: Sequence[Request | str],
    seeds: int = 3,
    *,
    score: str = "accuracy",
    jobs: int = 1,
    workspace: Workspace | None = None,
) -> ScoreTable:
    """Train each of `rows`, a model's name or a request, on each dataset with each seed.

    A run that the workspace has is not trained again. `jobs` runs train at once.
    """
    workspace = workspace or Workspace()
    if score not in SCORES or jobs < 1:
        raise TextGraphError(
            "score is one of {names}, and jobs is 1 or more.", names=", ".join(SCORES)
        )
    if isinstance(datasets, Dataset | str | PathLike) or isinstance(rows, str):
        raise TextGraphError("Give a list of datasets, and a list of models.")
    requests = [Request(model=row) if isinstance(row, str) else row for row in rows]
    planned = plan_table(workspace, [opened(data, workspace) for data in datasets], requests, seeds)
    names = {dataset.id: dataset.name for dataset in planned.datasets}
    failures = [
        Phrase(
            "{title} failed on {name}. {why}",
            title=row_title(one.request),
            name=names[one.dataset],
            why=why,
        )
        for one, why in train_here(workspace, planned.missing(workspace), jobs)
    ]
    return score_table(planned, workspace, score, failures)


def opened(data: Data, workspace: Workspace) -> Dataset:
    return data if isinstance(data, Dataset) else load_dataset(data, store=workspace)


def score_table(
    planned: Table, workspace: Workspace, score: str = "accuracy", failures: Sequence[str] = ()
) -> ScoreTable:
    """As far as it has come. A cell that lacks seeds says so."""
    (measure, score_of), names = SCORES[score], _column_names(planned.datasets)
    rows, lines, means, notes, finished = [], [], {}, list(failures), 0
    for down, title in enumerate(map(row_title, planned.rows)):
        rows.append([title])
        for across, name in enumerate(names):
            runs = planned.finished(workspace, down, across)
            scored = [(run, value) for run in runs if (value := score_of(run)) is not None]
            values = [100 * value for _, value in scored]
            lines += [(title, name, run.seed, value, run.seconds, run.id) for run, value in scored]
            notes += [titled(title, note) for run in runs for note in run.notes]
            notes += [
                titled(on_dataset(title, name), note) for run in runs for note in run.caveats()
            ]
            lacking = Phrase("({count} of {seeds})", count=len(values), seeds=planned.seeds) * (
                0 < len(values) < planned.seeds
            )
            rows[-1].append(joined([mean_and_deviation(values), lacking], " "))
            means[down, 1 + across] = round(fmean(values), 1) if values else None
            finished += len(runs)
    best = {
        (down, across)
        for (down, across), mean in means.items()
        if mean is not None
        and len(rows) > 1
        and all(mean >= (means[other, across] or 0) for other in range(len(rows)))
    }
    caption = (
        Phrase(
            "{measure} in %, mean ± standard deviation over {seeds} seeds.",
            measure=measure,
            seeds=planned.seeds,
        )
        if planned.seeds > 1
        else Phrase("{measure} in %, one seed.", measure=measure)
    )
    is_complete = finished == planned.seeds * len(rows) * len(names)
    unfinished = (
        "" if is_complete else Phrase("Some runs are missing: brackets count a cell's seeds.")
    )
    return ScoreTable(
        [Phrase("Model"), *names],
        rows,
        sentences(caption, unfinished),
        best,
        id=planned.id,
        runs=pd.DataFrame(lines, columns=["row", "dataset", "seed", "score", "seconds", "run"]),
        notes=list(dict.fromkeys(notes)),
        is_complete=is_complete,
    )


def mean_and_deviation(values: Sequence[float]) -> str:
    if len(values) < 2:
        return "".join(f"{value:.1f}" for value in values)
    return f"{fmean(values):.1f} ± {stdev(values):.1f}"


def sizes_table(datasets: Sequence[Dataset]) -> PrintedTable:
    sizes = [graph_sizes(dataset).cells for dataset in datasets]
    return PrintedTable(
        [Phrase("Graph"), *_column_names([dataset.reference for dataset in datasets])],
        [[name, *(f"{of_one[name]:,}" for of_one in sizes)] for name in sizes[0].index],
        Phrase("Cells of each graph's full matrix. LCGCN's graph has the size of PDGCN's A."),
    )


def _column_names(datasets: Sequence[DatasetReference]) -> list[str]:
    counts = Counter(["Model", tr("Model"), *(dataset.name for dataset in datasets)])
    return [
        joined([one.name, f"({one.id[-4:]})" * (counts[one.name] > 1)], " ") for one in datasets
    ]
