"""What a lesson is given, what it asks, and the graph of its sentence node by node."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import streamlit as st
from markupsafe import Markup

from textgraph_core.analysis.forward_pass import ForwardPass
from textgraph_core.builders.graph import relation_names
from textgraph_core.data.samples import language_of, sample_id
from textgraph_core.models import entry_of
from textgraph_core.models.base import Edits
from textgraph_core.models.classifier import Classifier
from textgraph_core.models.graph_model import GraphModel
from textgraph_core.pictures.layout import arch, arrange
from textgraph_core.pictures.outline import ARCHED_WORDS
from textgraph_core.pictures.scene import Edge, Node, Scene
from textgraph_core.translation import Phrase, tr
from textgraph_ui import plain, state, widgets
from textgraph_ui.learn.sums import COLUMNS
from textgraph_ui.selection import Selection

YES_OR_NO = (Phrase("Yes"), Phrase("No"))


@dataclass(frozen=True)
class Question:
    """What the student is asked to predict. Only `prompt` and `answer` may hold users' text."""

    prompt: str
    options: Sequence[str]  # phrases, since a link holds the guess
    right: int
    answer: str


@dataclass(frozen=True)
class Context:
    selection: Selection
    sentence: str
    revealed: bool  # whether the student has answered; until then, a lesson holds the answer back

    @property
    def language(self) -> str:
        """For the examples that a lesson brings along."""
        sample = self.selection.sample
        return sample.language if sample else language_of(self.sentence) or "en"

    @property
    def classifier(self) -> Classifier:
        return self.selection.run.predictor.lead

    @property
    def model(self) -> GraphModel[Any]:
        assert isinstance(self.classifier.model, GraphModel)
        return self.classifier.model

    @property
    def title(self) -> str:
        return entry_of(self.classifier.name).title

    @property
    def colours(self) -> Mapping[str, str]:
        return self.selection.colours

    def chip(self, label: str) -> Markup:
        return plain.chip(label, self.colours)

    def forward(self, reach: int | None = None) -> ForwardPass:
        return ForwardPass.of(self.classifier, self.sentence, Edits(reach=reach))


def chosen_node(numbers: ForwardPass, usual: int) -> int:
    node = state.get_number("node")
    return node if node is not None and node < len(numbers.words) else usual


def width_note(numbers: ForwardPass) -> None:
    if (width := numbers.received.shape[1]) > COLUMNS:
        with widgets.row():
            plain.caption(
                tr(
                    "The first {count} of this model's {width} numbers.",
                    count=COLUMNS,
                    width=width,
                )
            )
            st.button(
                tr("See a model that is four wide"),
                on_click=state.open_dataset,
                args=(sample_id("reviews", language_of(" ".join(numbers.words)) or "en"),),
                type="tertiary",
            )


def node_scene(numbers: ForwardPass, title: str) -> Scene:
    """The model's own nodes, with their numbers as ids: two positions of one word stay apart."""
    nodes = [Node(str(place), word) for place, word in enumerate(numbers.words)]
    graph = numbers.graph
    columns = (
        graph.edges.source.tolist(),
        graph.edges.target.tolist(),
        relation_names(graph.edges, graph.relations),
    )
    edges = [
        Edge(str(a), str(b), title=name, relation=name) for a, b, name in zip(*columns, strict=True)
    ]
    if len(nodes) <= ARCHED_WORDS:
        arch(nodes)
    else:
        arrange(nodes, [(edge.a, edge.b, 1) for edge in edges])
    key = str(hash((*numbers.words, len(edges))))
    return Scene(key, nodes, edges, graph.directed, note=tr("Click a word."), title=title)
