"""What a kind of document graph provides."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from textgraph_core.builders.graph import Edges, Nodes
from textgraph_core.text.corpus import Corpus
from textgraph_core.text.vocabulary import Documents

if TYPE_CHECKING:
    from textgraph_core.builders.settings import GraphSettings


@dataclass(frozen=True)
class Reach:
    """The setting that says how far a graph reaches, and so what its slider changes."""

    setting: str
    lowest: int
    # Its value in a document with this many distinct words.
    value: Callable[["GraphSettings", int], int]


@dataclass(frozen=True)
class Builder:
    edges: Callable[[Documents, Nodes, "GraphSettings"], Edges]  # between the nodes
    reach: Reach | None = None
    caption: str = ""  # what an edge is, under a picture
    relations: tuple[str, ...] = ()  # the names of the edges' types
    always_directed: bool = False
    links_distinct_words: bool = False  # so that no model can have a node for each position
    # Whether the weights are similarities, which only a model that is built on those reads.
    weights_are_similarities: bool = False
    # Raises an error if the graph cannot be built on this computer.
    check: Callable[[], None] = lambda: None
    # Slow work that is best done before training. It yields what it is doing.
    prepare: Callable[[Corpus], Iterable[str]] = lambda _: ()
