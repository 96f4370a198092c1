"""What a lesson is given, and the graph of its sentence node by node."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from textgraph_core.analysis.forward_pass import ForwardPass
from textgraph_core.builders.graph import relation_names
from textgraph_core.models import entry_of
from textgraph_core.models.base import Edits
from textgraph_core.models.classifier import Classifier
from textgraph_core.models.graph_model import GraphModel
from textgraph_ui import state
from textgraph_ui.graph.layout import arrange
from textgraph_ui.graph.scene import Edge, Node, Scene
from textgraph_ui.selection import Selection

RESERVE = 275  # pixels of the window that a lesson's frame takes


@dataclass(frozen=True)
class Context:
    selection: Selection
    sentence: str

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

    def forward(self, reach: int | None = None) -> ForwardPass:
        return ForwardPass.of(self.classifier, self.sentence, Edits(reach=reach))


def chosen_node(numbers: ForwardPass) -> int:
    node = state.get_number("node")
    return node if node is not None and node < len(numbers.words) else 1


def node_scene(numbers: ForwardPass) -> Scene:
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
    arrange(nodes, [(edge.a, edge.b, 1) for edge in edges])
    return Scene(
        str(hash((*numbers.words, len(edges)))), nodes, edges, graph.directed, note="Click a word."
    )
