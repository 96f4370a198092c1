"""What the graph component or a figure is told to draw. static/panel.js reads these fields."""

from dataclasses import dataclass, field, is_dataclass
from typing import Any

from textgraph_core.builders.settings import MAX_REACH
from textgraph_core.translation import Phrase, current_language, joined, translated
from textgraph_core.translation.catalogues import ENGLISH, for_the_browser

Key = tuple[str, int, str]  # of a legend: (colour, 1 for a fill or -1 for an outline, meaning)


@dataclass
class Node:
    id: str
    label: str
    x: float = 0.5  # where it would like to be, from 0 to 1; the browser moves it off any other
    y: float = 0.5
    kind: str = "word"  # or "label" or "document", which are drawn solid
    colour: str | None = None
    strength: float = 0.0  # of the colour, up to 1; below 0, the colour is an outline
    level: int = 0  # it appears once the slider reaches this
    removed: bool = False
    known: bool = True
    title: str = ""


@dataclass
class Edge:
    a: str
    b: str
    level: int = 0
    colour: str | None = None
    strength: float = 0.0  # 0 is faint; 1 is thick and solid
    cut: bool = False
    title: str = ""
    relation: str = ""  # written on the edge
    until: int | None = None  # the last level at which it is there


@dataclass
class Slider:
    name: str
    low: int
    high: int
    value: int
    usual: int  # edges beyond this level are marked as new
    captions: list[str] = field(default_factory=list)  # for each level from `low`, if not itself

    @property
    def caption(self) -> str:
        if self.captions:
            return self.captions[self.value - self.low]
        return joined([self.name, str(self.value)], " ")


@dataclass
class Player:
    """The rounds of message passing, to step through."""

    rounds: int
    shown: int | None = None  # how many have been made; None shows the nodes' own colours
    # For 0 to `rounds` rounds, word: (colour, strength, caption). Empty until it is asked for.
    leanings: list[dict[str, tuple[str, float, str]]] = field(default_factory=list)
    legend: list[Key] = field(default_factory=list)
    resting: str = Phrase("Why")  # what the nodes' own colours show, if anything


@dataclass
class Passage:
    """A stretch of the text, and the arcs between its words."""

    pieces: list[tuple[str, str | None]]  # (as written, its word or None), in order
    tints: dict[str, tuple[str, float]]  # word: (colour, strength)
    removed: list[str]
    arc_words: list[str] = field(default_factory=list)
    arcs: list[tuple[int, int, int, str]] = field(default_factory=list)  # from, to, level, relation
    arc_span: tuple[int, int] = (0, 0)  # (the first of `arc_words` in the text, all positions)
    all_arcs: list[int] = field(default_factory=list)  # how many the whole text has, by level


@dataclass
class Scene:
    key: str  # nodes stay put for as long as this stays the same
    nodes: list[Node]  # the most important first: it gets its place first
    edges: list[Edge]
    directed: bool = False  # whether each edge is an arrow from a to b
    slider: Slider | None = None
    passage: Passage | None = None
    player: Player | None = None
    legend: list[Key] = field(default_factory=list)
    note: str = ""
    # (how many words are drawn, how many there are, the most that can be drawn)
    words: tuple[int, int, int] | None = None
    views: list[str] = field(default_factory=lambda: ["graph"])
    view: str = "graph"
    selected: str | None = None
    selected_edge: tuple[str, str] | None = None
    all_edges: list[int] = field(default_factory=list)  # how many the whole graph has, by level
    # A picture that leaves the app has these around it.
    title: str = ""  # such as the prediction
    source: str = ""  # such as the run
    caption: str = ""  # what its edges are

    @property
    def level(self) -> int:
        """With no slider, all is there."""
        return self.slider.value if self.slider else MAX_REACH

    def as_data(self) -> dict[str, Any]:
        """For JSON, in the reader's language. `asdict` would take longer than a rerun may."""
        parts = {k: vars(part) if is_dataclass(part) else part for k, part in vars(self).items()}
        parts |= {"nodes": list(map(vars, self.nodes)), "edges": list(map(vars, self.edges))}
        code = current_language()
        return (parts if code == ENGLISH else _translated(parts)) | {
            "messages": for_the_browser(code)
        }


def _translated(part: Any) -> Any:
    if isinstance(part, dict):
        return {key: _translated(value) for key, value in part.items()}
    return list(map(_translated, part)) if isinstance(part, list | tuple) else translated(part)
