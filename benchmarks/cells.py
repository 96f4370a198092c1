"""Single cells of a table, for benchmarks whose columns each have settings of their own.

They are stored as `textgraph table` stores them, in build/accuracy, and so are trained only once.
Delete that folder after changing a model's code.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from benchmarks import report
from textgraph_core.data.dataset import Dataset
from textgraph_core.data.splits import complete_split
from textgraph_core.reports.table import mean_and_deviation
from textgraph_core.runs.records import Request, RunInfo, Value
from textgraph_core.runs.workspace import Workspace
from textgraph_core.trainers.planned import train_here
from textgraph_core.trainers.tables import plan_table

STORE = Workspace(report.ROOT / "build" / "accuracy")
FEW = 20


@dataclass
class Cell:
    data: str
    model: str
    seeds: int = 3
    settings: dict[str, Value] = field(default_factory=dict)
    runs: list[RunInfo] = field(default_factory=list)  # from `fill`

    def scores(self, split: str = "test") -> list[float]:
        return [100 * vars(info)[split].accuracy for info in self.runs]

    def text(self, split: str = "test") -> str | None:
        return cell_text(self.scores(split))


def cell_text(scores: Sequence[float]) -> str | None:
    return mean_and_deviation(scores) + " (one seed)" * (len(scores) == 1) or None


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
    """Train what is missing, and give each cell its runs."""
    requests = [Request(model=cell.model, settings=cell.settings) for cell in cells]
    tables = [
        plan_table(STORE, [dataset(cell.data, folder)], [request], cell.seeds)
        for cell, request in zip(cells, requests, strict=True)
    ]
    missing = {one.id: one for table in tables for one in table.missing(STORE)}
    for one, why in train_here(STORE, list(missing.values()), jobs):
        raise SystemExit(f"{one.id} on {one.dataset}: {why}")
    for cell, table in zip(cells, tables, strict=True):
        cell.runs = table.finished(STORE, 0, 0)
