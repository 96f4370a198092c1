"""The workspace as the pages see it, with whatever is slow kept between reruns."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st

from textgraph_core.analysis.similar import TrainingIndex
from textgraph_core.builders.own import file_version
from textgraph_core.data.dataset import Dataset
from textgraph_core.runs.run import Run
from textgraph_core.runs.workspace import Workspace
from textgraph_core.trainers.jobs import JobQueue
from textgraph_core.translation import Phrase, language, translated
from textgraph_core.translation.catalogues import ENGLISH

_graphs_file: dict[str, object] = {}


def cached[**P, T](entries: int, waiting: str = "") -> Callable[[Callable[P, T]], Callable[P, T]]:
    """Keep a function's latest results. Datasets count by their contents, and runs by their id.

    As in Streamlit, an argument whose name starts with _ is not part of the key. Tabs in every
    language share the results, so their words must be phrases.
    """
    keys = {
        Dataset: lambda dataset: (dataset.info.id, dataset.info.hash),
        Run: lambda run: (run.info.id, run.info.created.isoformat()),
    }

    def decorate(function: Callable[P, T]) -> Callable[P, T]:
        in_english = language(ENGLISH)(function)

        @cache
        def with_spinner(text: str) -> Callable[P, T]:  # all of these share one cache
            options: dict[str, Any] = {"show_spinner": text or False, "hash_funcs": keys}
            return st.cache_resource(max_entries=entries, **options)(in_english)

        return lambda *args, **kwargs: with_spinner(translated(waiting))(*args, **kwargs)

    return decorate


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


@cached(2, Phrase("Indexing the training texts…"))
def training_index(of: Dataset) -> TrainingIndex:
    return TrainingIndex.of(of)


@cached(4)
def _dataset(folder: str, changed: int) -> Dataset:  # `changed` is only the cache's key
    return Dataset.load(Path(folder))


@cached(10)
def _run(folder: str, changed: int) -> Run:
    return Run.load(Path(folder))
