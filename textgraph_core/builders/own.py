"""Users' own graphs: plain functions from a document's words to pairs of positions."""

import inspect
import os
import re
import runpy
import threading
import traceback
from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from textgraph_core.builders import BUILT_IN, GraphFunction
from textgraph_core.builders.builder import Builder
from textgraph_core.builders.graph import Edges, Nodes, position_nodes
from textgraph_core.builders.settings import GraphSettings
from textgraph_core.errors import TextGraphError
from textgraph_core.paths import GRAPHS_VARIABLE, graphs_file
from textgraph_core.text.corpus import Corpus
from textgraph_core.text.vocabulary import Documents, Vocabulary
from textgraph_core.translation import Phrase

HEAVIEST = float(np.finfo(np.float32).max)
_NAME = re.compile(r"\w[\w.-]{0,39}")
_MODULE = "own_graphs"  # what the file is called while it runs

_registered: dict[str, GraphFunction] = {}
_of_file: dict[tuple[Path, int], dict[str, GraphFunction]] = {}  # by its path and time of change
_lock = threading.RLock()


def register_graph(name: str, function: GraphFunction) -> None:
    """Make `function` the graph `name`, for `settings={"graph": name}`.

    It takes a document's words, in order and in lower case, and gives an (i, j) or (i, j, weight)
    for each edge, where i and j are positions among them.
    """
    if not (isinstance(name, str) and _NAME.fullmatch(name)) or name in BUILT_IN:
        raise TextGraphError(
            "A graph's name has up to 40 letters, digits, dots, - or _, and is none of: {names}. "
            "{name!r} will not do.",
            names=", ".join(BUILT_IN),
            name=name,
        )
    if not callable(function):
        raise TextGraphError(
            "The graph {name!r} needs a function, not {function!r}.", name=name, function=function
        )
    with _lock:
        _registered[name] = function


def functions() -> dict[str, GraphFunction]:
    """All that are registered, and those of the graphs file as it is now."""
    with _lock:
        version = file_version()
        if version and version not in _of_file:
            _of_file.clear()
            _of_file[version] = {}  # in case the file itself asks
            try:
                _of_file[version] = _run_file(version[0])
            except BaseException:
                _of_file.clear()
                raise
        return {**(_of_file[version] if version else {}), **_registered}


def file_version() -> tuple[Path, int] | None:
    """The graphs file, and when it was last changed."""
    path = graphs_file()
    return (path, path.stat().st_mtime_ns if path.exists() else 0) if path else None


def builder_of(name: str) -> Builder:
    def check() -> None:
        _function(name)

    return Builder(partial(_edges, name), check=check)


def fingerprint(name: str, texts: list[str]) -> list[list[float]]:
    """The edges that the graph gives these texts. They tell when its function has changed."""
    corpus = Corpus.from_texts(texts)
    documents = Vocabulary.fit(corpus, min_documents=1).encode(corpus)
    edges = _edges(name, documents, position_nodes(documents), GraphSettings(graph=name))
    return [column.tolist() for column in (edges.source, edges.target, edges.weight)]


def _function(name: str) -> GraphFunction:
    known = functions()
    if name not in known:
        raise TextGraphError(
            "The graph {name!r} is not registered. Name the file that has its function with "
            "--graphs or {graphs_variable}, or call register_graph. The graphs here are: {names}.",
            name=name,
            graphs_variable=GRAPHS_VARIABLE,
            names=", ".join([*BUILT_IN, *known]),
        )
    return known[name]


def _run_file(path: Path) -> dict[str, GraphFunction]:
    """What the file registers, or else each of its functions whose name has no leading _."""
    if not path.is_file():
        raise TextGraphError("The file of graphs {path} does not exist.", path=path)
    before = dict(_registered)
    _registered.clear()
    try:
        names = runpy.run_path(os.fspath(path), run_name=_MODULE)
        if not _registered:
            for name, value in names.items():
                if inspect.isfunction(value) and value.__module__ == _MODULE and name[0] != "_":
                    register_graph(name, value)
        found = dict(_registered)
    except (Exception, SystemExit) as error:
        raise TextGraphError(
            "{name} could not be run: {failure!s}", name=path.name, failure=_failure(error, path)
        ) from error
    finally:
        _registered.clear()
        _registered.update(before)
    if not found:
        raise TextGraphError("{name} has no function, so it gives no graph.", name=path.name)
    return found


def _edges(name: str, documents: Documents, nodes: Nodes, settings: GraphSettings) -> Edges:
    function = _function(name)
    words = [documents.words[word] for word in documents.tokens.tolist()]
    rows = [
        (start + i, start + j, weight)
        for start, end in pairwise(documents.offsets.tolist())
        if end - start > 1
        for i, j, weight in _checked(name, function, words[start:end])
        if weight
    ]
    source, target, weight = np.array(rows, dtype=float).reshape(-1, 3).T
    edges = Edges.of(source.astype(np.int64), target.astype(np.int64), weight=weight)
    return edges.between(nodes.of_token).simplified(settings.is_directed)


def _checked(name: str, function: GraphFunction, words: list[str]) -> Iterator[Any]:
    size, opening = len(words), " ".join(words[:8]) + " …" * (len(words) > 8)
    try:
        given = function(words)
        edges = None if given is None else list(given)
    except Exception as error:
        problem = _failure(error, graphs_file())
        raise TextGraphError(
            "The graph {name!r} failed on “{opening}”: {problem!s}",
            name=name,
            opening=opening,
            problem=problem,
        ) from error
    if edges is None:
        raise TextGraphError(
            "The graph {name!r} must return or yield its edges. It gave None.", name=name
        )
    for edge in edges:
        parts = (*edge, 1.0) if isinstance(edge, (tuple, list, np.ndarray)) else ()
        if len(parts) not in (3, 4) or not _is_edge(*parts[:3], size=size):
            raise TextGraphError(
                "The graph {name!r} gave {edge!r} for “{opening}”. An edge is (i, j) or (i, j, "
                "weight), with whole numbers i and j from 0 to {last}, and a weight of 0 or more.",
                name=name,
                edge=edge,
                opening=opening,
                last=size - 1,
            )
        yield parts[:3]


def _is_edge(i: Any, j: Any, weight: Any, *, size: int) -> bool:
    return (
        isinstance(i, (int, np.integer))
        and isinstance(j, (int, np.integer))
        and isinstance(weight, (int, float, np.number))
        and bool(0 <= i < size and 0 <= j < size and 0 <= weight < HEAVIEST)
    )


def _failure(error: BaseException, path: Path | None) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.lineno for frame in frames if Path(frame.filename) == path]
    what = f"{type(error).__name__}: {error}"
    return Phrase("{what} (line {line:d})", what=what, line=lines[-1]) if lines else what
