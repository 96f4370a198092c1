"""Graphs from text, and the registry of those that a single document can have."""

from collections.abc import Callable, Iterable, Sequence
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from textgraph_core.builders.builder import Builder

# Each is the name of a module here that has a BUILDER.
BUILT_IN = ("window", "knn", "dependency")

# From a document's words to (i, j) or (i, j, weight), where i and j are positions among them.
GraphFunction = Callable[[list[str]], Iterable[Sequence[float]]]


def builder_of(name: str) -> "Builder":
    """For a name that is not registered, a builder that says so when it is used."""
    if name in BUILT_IN:
        built_in: Builder = import_module(f"{__name__}.{name}").BUILDER
        return built_in
    from textgraph_core.builders import own

    return own.builder_of(name)


def graph_names() -> list[str]:
    from textgraph_core.builders import own

    return [*BUILT_IN, *own.functions()]
