"""What the models that read a text in its order inherit. Each position is a node."""

from textgraph_core.builders.document import build_graph
from textgraph_core.builders.graph import Graph, position_nodes
from textgraph_core.builders.settings import GraphSettings
from textgraph_core.models.ops.node_batch import NodeBatch
from textgraph_core.models.word_model import WordModel
from textgraph_core.recipes.word_models import WordModelSettings
from textgraph_core.text.vocabulary import Documents


class SequenceModel[S: WordModelSettings, B: NodeBatch](WordModel[S, B]):
    """Its `graph_of` is for drawing. The model passes no messages, so no edge can be cut."""

    def positions(self, documents: Documents) -> NodeBatch:
        return self.node_batch(documents, position_nodes(documents))


def in_order(documents: Documents, window: int) -> Graph:
    """An arrow from each position to those that follow it within `window`."""
    edges = "real" if window > 1 else "none"
    settings = GraphSettings(window=max(window, 2), directed=True, nodes="positions", edges=edges)
    return build_graph(documents, settings)
