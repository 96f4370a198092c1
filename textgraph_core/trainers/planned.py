"""The runs of sweeps and tables: what is kept of each, and training them in the foreground."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tqdm import tqdm

from textgraph_core.errors import describe_failure
from textgraph_core.runs.records import Request
from textgraph_core.runs.run import Run
from textgraph_core.runs.workspace import Workspace
from textgraph_core.storage import write_record
from textgraph_core.trainers.jobs import JobQueue
from textgraph_core.trainers.training import train

# A table's runs have this in place of a sweep's id, as several tables may share one.
IN_TABLES = "tables"


class Planned(NamedTuple):
    id: str
    dataset: str
    request: Request


def keep(workspace: Workspace, run: Run) -> None:
    """A table keeps its runs' scores, and only the first seed's model: it may have hundreds."""
    info = run.info
    if info.sweep != IN_TABLES:
        # Nothing would show the run of a sweep that was deleted meanwhile.
        if not info.sweep or workspace.has("sweep", info.sweep):
            workspace.add_run(run)
    elif not info.stopped:
        if info.seed == 0 and not workspace.has("run", info.id):
            workspace.add_run(run)
        write_record(workspace.folder("cell", info.id) / "run.json", info)


def is_done(workspace: Workspace, run_id: str) -> bool:
    return (workspace.folder("cell", run_id) / "run.json").exists()


def train_here(
    workspace: Workspace, planned: Sequence[Planned], jobs: int = 1
) -> Iterator[tuple[Planned, str]]:
    """Train them `jobs` at a time, with a progress bar. Yields each that fails, and why."""
    from joblib import Parallel, delayed

    work = (delayed(_failure_of)(workspace, one) for one in planned)
    results = Parallel(jobs, batch_size=1, return_as="generator")(work)
    bar = tqdm(results, "Training", len(planned), leave=False, unit="run", disable=None)
    return ((one, why) for one, why in zip(planned, bar, strict=True) if why)


def _failure_of(workspace: Workspace, one: Planned) -> str:
    # The app's worker may be at the same cell.
    with JobQueue(workspace).holding(one.id):
        try:
            if not is_done(workspace, one.id):
                dataset = workspace.dataset(one.dataset)
                keep(workspace, train(dataset, one.request, workspace=workspace, run_id=one.id))
        except Exception as error:
            return describe_failure(error)
    return ""
