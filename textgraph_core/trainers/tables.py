"""Models by datasets by seeds. A cell's id follows from all that decides it, so it trains once."""

from collections.abc import Sequence
from itertools import product
from pathlib import Path

from pydantic import AwareDatetime, BaseModel, Field

from textgraph_core.builders import BUILT_IN, own
from textgraph_core.data.dataset import Dataset
from textgraph_core.data.records import DatasetReference, Id, now
from textgraph_core.errors import TextGraphError
from textgraph_core.recipes.ensemble import EnsembleSettings
from textgraph_core.runs.records import FORMAT as RUN_FORMAT
from textgraph_core.runs.records import Request, RunInfo
from textgraph_core.runs.run import read_info
from textgraph_core.runs.workspace import Workspace
from textgraph_core.storage import read_record, write_record
from textgraph_core.text.cache import key_of
from textgraph_core.trainers.devices import choose_device
from textgraph_core.trainers.jobs import JobQueue
from textgraph_core.trainers.planned import IN_TABLES, Planned, is_done
from textgraph_core.trainers.table_rows import row_title
from textgraph_core.trainers.training import checked_settings, settings_of
from textgraph_core.translation.terms import setting_name, titled

FORMAT = 1
MAX_RUNS = 2000
PROBED_TEXTS = 50
_MAY_NAME_FILES = ("vectors", "encoder", "dictionary", "stop_words")


class Table(BaseModel):
    format: int = FORMAT
    id: Id
    created: AwareDatetime = Field(default_factory=now)
    datasets: list[DatasetReference]
    rows: list[Request]
    seeds: int
    cells: list[list[Id]]  # by row, then by dataset

    def runs(self, row: int, dataset: int) -> list[str]:
        return [f"{self.cells[row][dataset]}-{seed}" for seed in range(self.seeds)]

    @property
    def planned(self) -> list[Planned]:
        """Seed by seed, so that every cell has a figure early. Equal rows share their runs."""
        found = {}
        places = product(range(self.seeds), enumerate(self.datasets), enumerate(self.rows))
        for seed, (across, dataset), (down, row) in places:
            # Calibration changes no label, except in a vote.
            votes = isinstance(settings_of(row), EnsembleSettings)
            request = row.having({}, seed=seed, sweep=IN_TABLES, calibrate=votes)
            run_id = self.runs(down, across)[seed]
            found[run_id] = Planned(run_id, dataset.id, request)
        return list(found.values())

    def missing(self, workspace: Workspace) -> list[Planned]:
        return [one for one in self.planned if not is_done(workspace, one.id)]

    def finished(self, workspace: Workspace, row: int, dataset: int) -> list[RunInfo]:
        done = (run_id for run_id in self.runs(row, dataset) if is_done(workspace, run_id))
        return [read_info(workspace.folder("cell", run_id)) for run_id in done]


def plan_table(
    workspace: Workspace, datasets: Sequence[Dataset], rows: Sequence[Request], seeds: int
) -> Table:
    """Check and store a table. Nothing is trained or queued."""
    datasets = list({dataset.info.id: dataset for dataset in datasets}.values())
    rows = [row for place, row in enumerate(rows) if row not in rows[:place]]
    if not (datasets and rows and 1 <= seeds * len(datasets) * len(rows) <= MAX_RUNS):
        raise TextGraphError(
            "A table needs a dataset, a model and a seed, and has up to {max_runs:,} runs.",
            max_runs=MAX_RUNS,
        )
    for row in rows:
        settings = checked_settings(row)
        if row.device != "auto":
            choose_device(row.device)
        if idle := [name for name in row.settings if not settings.applies(name)]:
            raise TextGraphError(
                "{setting} has no effect on {row}.",
                setting=setting_name(idle[0]),
                row=row_title(row),
            )
    for dataset in datasets:
        try:
            dataset.trainable_labels()
        except TextGraphError as error:
            raise TextGraphError(titled(dataset.info.name, error.message)) from error
        if not len(dataset.rows("test")):
            raise TextGraphError(
                "{name} has no test split to be scored on.", name=dataset.info.name
            )
    workspace.check_writable()
    for dataset in datasets:
        workspace.add_dataset(dataset)
    cells = [[_cell_id(dataset, row) for dataset in datasets] for row in rows]
    names = [*map(row_title, rows), *(dataset.info.id for dataset in datasets)]
    table = Table(
        id=f"table-{key_of(cells, names, seeds).hex()[:12]}",
        datasets=[dataset.reference for dataset in datasets],
        rows=list(rows),
        seeds=seeds,
        cells=cells,
    )
    write_record(workspace.folder("table", table.id) / "table.json", table)
    return table


def submit_table(queue: JobQueue, table: Table) -> int:
    """Queue the runs that are missing, and see that they train. Returns how many there are."""
    with queue.lock("queue"):
        pending, missing = {job.id for job in queue.pending()}, table.missing(queue.workspace)
        for one in missing:
            if one.id not in pending:
                queue.stop(one.id)  # discards a job that failed or was interrupted
                queue.workspace.delete("run", one.id)  # if its score was lost in a crash
                queue.add(one.dataset, one.request, one.id)
    if missing:
        queue.ensure_worker()
    return len(missing)


def tables(workspace: Workspace) -> list[Table]:
    """Newest first."""
    found = workspace.readable("table", lambda folder: read_record(folder, "table", Table, FORMAT))
    return sorted(found, key=lambda table: table.created, reverse=True)


def stop_table(queue: JobQueue, table: Table) -> None:
    for one in reversed(table.missing(queue.workspace)):
        if queue.folder(one.id).exists():
            queue.stop(one.id)


def delete_table(queue: JobQueue, table: Table) -> bool:
    """With the runs that no other table has. False if it is gone already."""
    workspace = queue.workspace
    was_there = workspace.delete("table", table.id)
    shared = {one.id for other in tables(workspace) for one in other.planned}
    for one in reversed(table.planned):
        if one.id not in shared:
            if queue.folder(one.id).exists():
                queue.stop(one.id)
            workspace.delete("cell", one.id)
            workspace.delete("run", one.id)
    return was_there


def _cell_id(dataset: Dataset, row: Request) -> str:
    """A file that a setting names, and a user's graph function, count by what they now are."""
    settings = vars(settings_of(row))
    parts: list[object] = [
        RUN_FORMAT,
        dataset.info.hash,
        row.model,
        row.recipe,
        sorted(settings.items()),
    ]
    for name in _MAY_NAME_FILES:
        if settings.get(name) and (path := Path(settings[name])).exists():
            parts.append(max(one.stat().st_mtime_ns for one in (path, *path.glob("*"))))
    if (graph := settings.get("graph", BUILT_IN[0])) not in BUILT_IN:
        parts.append(own.fingerprint(graph, dataset.frame.text[:PROBED_TEXTS].tolist()))
    return f"{row.model}-{key_of(*parts).hex()[:16]}"
