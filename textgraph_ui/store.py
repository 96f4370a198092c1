"""The workspace as the pages see it, with whatever is slow kept between reruns."""

from collections.abc import Callable
from pathlib import Path
from typing import ParamSpec, TypeVar

import streamlit as st

from textgraph_core.analysis.similar import TrainingIndex
from textgraph_core.builders.own import file_version
from textgraph_core.data.dataset import Dataset
from textgraph_core.runs.run import Run
from textgraph_core.runs.workspace import Workspace
from textgraph_core.trainers.jobs import JobQueue

P = ParamSpec("P")
T = TypeVar("T")
_graphs_file: dict[str, object] = {}


def cached(entries: int, waiting: str | None = None) -> Callable[[Callable[P, T]], Callable[P, T]]:
    """Keep a function's latest results. Datasets count by their contents, and runs by their id.

    As in Streamlit, an argument whose name starts with _ is not part of the key.
    """
    keys = {
        Dataset: lambda dataset: (dataset.info.id, dataset.info.hash),
        Run: lambda run: (run.info.id, run.info.created.isoformat()),
    }
    return st.cache_resource(max_entries=entries, show_spinner=waiting or False, hash_funcs=keys)  # type: ignore[arg-type]


def _follow_graphs_file() -> None:
    """Forget what was worked out with the user's graph functions, once their file has changed."""
    version = file_version()
    if _graphs_file.setdefault("version", version) != version:
        _graphs_file["version"] = version
        st.cache_resource.clear()


def queue() -> JobQueue:
    return JobQueue(Workspace())


def dataset(dataset_id: str) -> Dataset:
    folder = Workspace().find("dataset", dataset_id)
    return _dataset(str(folder), folder.stat().st_mtime_ns)


def run(run_id: str) -> Run:
    _follow_graphs_file()
    folder = Workspace().find("run", run_id)
    return _run(str(folder), folder.stat().st_mtime_ns)


@cached(2, "Indexing the training texts…")
def training_index(of: Dataset) -> TrainingIndex:
    return TrainingIndex.of(of)


@cached(4)
def _dataset(folder: str, changed: int) -> Dataset:  # `changed` is only the cache's key
    return Dataset.load(Path(folder))


@cached(10)
def _run(folder: str, changed: int) -> Run:
    return Run.load(Path(folder))
