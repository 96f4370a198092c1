"""The settings of a document's graph."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Self

from textgraph_core.builders import builder_of, graph_names
from textgraph_core.errors import TextGraphError
from textgraph_core.settings import Group, Settings, being, option
from textgraph_core.translation.terms import setting_name

if TYPE_CHECKING:
    from textgraph_core.builders.builder import Builder, Reach

MAX_REACH = 20
EDGE_CONTROLS = ("real", "none", "shuffled")


def _may_be_undirected(values: Mapping[str, Any]) -> bool:
    return not builder_of(values["graph"]).always_directed


def _may_link_positions(values: Mapping[str, Any]) -> bool:
    return not builder_of(values["graph"]).links_distinct_words


@dataclass(frozen=True, kw_only=True)
class GraphSettings(Settings):
    graph: str = option("window", Group.MAIN, "How words are linked.", suggestions=graph_names)
    window: int = option(
        3,
        Group.MAIN,
        "Words are linked when fewer than this many positions apart.",
        bounds=(2, MAX_REACH),
        only_if=being("graph", "window"),
    )
    k: int = option(
        0,
        Group.MAIN,
        "Each word is linked to this many similar words.",
        label="k",
        bounds=(0, MAX_REACH),
        automatic=0,
        only_if=being("graph", "knn"),
    )
    directed: bool = option(
        False, Group.MAIN, "Tell the word before from the word after.", only_if=_may_be_undirected
    )
    nodes: str = option(
        "words",
        Group.GRAPH,
        "One node for each distinct word, or for each position.",
        choices=("words", "positions"),
        only_if=_may_link_positions,
    )
    similarity: str = option(
        "meaning",
        Group.GRAPH,
        "Compare words by their vectors (meaning) or by the passages they share (context).",
        choices=("meaning", "context"),
        only_if=being("graph", "knn"),
    )
    hubs: int = option(
        0, Group.GRAPH, "Link this many top TF-IDF words to one another.", bounds=(0, 20)
    )
    edges: str = option(
        "real", Group.GRAPH, "Controls for testing the graph.", choices=EDGE_CONTROLS
    )
    shuffle_anew: bool = option(
        True,
        Group.GRAPH,
        "Shuffle each text in its own way. Otherwise a model can learn where a word came from.",
        only_if=being("edges", "shuffled"),
    )

    @staticmethod
    def asked_for(given: Mapping[str, Any]) -> "GraphSettings":
        """A k asks for the kNN graph. A window or k that the graph has no use for is refused."""
        settings = GraphSettings.create({"graph": "knn" if "k" in given else "window", **given})
        if idle := [
            name for name in ("window", "k") if name in given and not settings.applies(name)
        ]:
            raise TextGraphError(
                "The graph {graph!r} has no {setting}.",
                graph=settings.graph,
                setting=setting_name(idle[0]),
            )
        settings.builder.check()
        return settings

    @property
    def builder(self) -> "Builder":
        return builder_of(self.graph)

    @property
    def reach(self) -> "Reach | None":
        """What a slider can change here, if anything."""
        return None if self.edges == "none" else self.builder.reach

    @property
    def is_directed(self) -> bool:
        return self.directed or self.builder.always_directed

    @property
    def by_position(self) -> bool:
        return self.nodes == "positions" and self.applies("nodes")

    def with_reach(self, value: int | None) -> Self:
        """At another window or k, if a `value` is given and this graph has either."""
        reach = self.reach
        if value is None or reach is None:
            return self
        changes: dict[str, Any] = {reach.setting: max(value, reach.lowest)}
        return replace(self, **changes)
