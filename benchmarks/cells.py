"""The cells of accuracy tables. A finished run is never trained again.

The runs are kept in build/accuracy. Delete that folder after changing a model.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import numpy as np
from joblib import Parallel, delayed

from benchmarks import report
from textgraph_core.data.dataset import Dataset
from textgraph_core.data.splits import complete_split
from textgraph_core.recipes.ensemble import EnsembleSettings
from textgraph_core.runs.records import Request, RunInfo, Value
from textgraph_core.runs.run import read_info
from textgraph_core.runs.workspace import Workspace
from textgraph_core.trainers.training import train

STORE = Workspace(report.ROOT / "build" / "accuracy")
FEW = 20


@dataclass(frozen=True)
class Cell:
    data: str
    model: str
    seeds: int = 3
    paper: bool = False
    settings: dict[str, Value] = field(default_factory=dict)

    def run_id(self, seed: int) -> str:
        changes = [f"{name}-{value}".lower() for name, value in self.settings.items()]
        return "-".join([self.data, self.model, *["paper"] * self.paper, *changes, str(seed)])

    def infos(self) -> list[RunInfo] | None:
        """None unless every seed has been trained."""
        ids = [self.run_id(seed) for seed in range(self.seeds)]
        if not all(STORE.has("run", run_id) for run_id in ids):
            return None
        return [read_info(STORE.folder("run", run_id)) for run_id in ids]

    def scores(self, split: str = "test") -> list[float]:
        return [100 * vars(info)[split].accuracy for info in self.infos() or []]

    def text(self, split: str = "test") -> str | None:
        scores = self.scores(split)
        if len(scores) > 1:
            return f"{np.mean(scores):.1f} ± {np.std(scores, ddof=1):.1f}"
        return f"{scores[0]:.1f} (one seed)" if scores else None


@cache
def dataset(name: str, folder: Path | None) -> Dataset:
    """NAME-few has 20 training rows for each label, and NAME-300 has 300 in all."""
    whole = report.dataset(name.removesuffix("-few").removesuffix("-300"), folder)
    if not name.endswith(("-few", "-300")):
        return whole
    shuffled = whole.frame[whole.frame.split == "train"].sample(frac=1, random_state=0)
    train_rows = shuffled.groupby("label").head(FEW) if name.endswith("-few") else shuffled[:300]
    frame = whole.frame.loc[sorted([*train_rows.index, *whole.rows("test")])]
    return Dataset.create(name, frame.assign(split=complete_split(frame)))


def fill(cells: Sequence[Cell], folder: Path | None, jobs: int) -> None:
    """Train what is missing, the first seeds first, with one thread for each of `jobs`."""
    for name in {cell.data for cell in cells}:
        dataset(name, folder)  # fetched once, before the workers start
    with Parallel(jobs, batch_size=1) as parallel:
        for ensembles in (False, True):  # which reuse their members' runs
            chosen = [cell for cell in cells if (cell.model == "ensemble") == ensembles]
            parallel(delayed(_train)(cell, seed, folder) for cell, seed in _by_seed(chosen))


def _by_seed(cells: Sequence[Cell]) -> Iterable[tuple[Cell, int]]:
    pairs = [(cell, seed) for cell in cells for seed in range(cell.seeds)]
    distinct = {cell.run_id(seed): (cell, seed) for cell, seed in pairs}
    return sorted(distinct.values(), key=lambda pair: pair[1])


def _train(cell: Cell, seed: int, folder: Path | None) -> None:
    run_id = cell.run_id(seed)
    if STORE.has("run", run_id):
        return
    request = Request(model=cell.model, settings=cell.settings, paper=cell.paper, seed=seed)
    request.calibrate = not (cell.paper or cell.settings)  # only the defaults' confidence is shown
    if cell.model == "ensemble":
        members = (Cell(cell.data, name).run_id(seed) for name in EnsembleSettings().member_names)
        request.settings["members"] = ",".join(members)
    run = train(dataset(cell.data, folder), request, workspace=STORE, run_id=run_id)
    STORE.add_run(run)
    print(f"{run_id}: {run.info.seconds:.0f} s", flush=True)
