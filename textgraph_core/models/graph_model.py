"""What the models with one graph per document inherit: aggregation, graphs and batching."""

from dataclasses import replace

from textgraph_core.builders.document import build_graph
from textgraph_core.builders.graph import Graph
from textgraph_core.models.base import NO_EDITS, Edits, Shape
from textgraph_core.models.ops.adjacency import Links
from textgraph_core.models.ops.aggregation import Aggregation
from textgraph_core.models.ops.graph_batch import GraphBatch
from textgraph_core.models.word_model import WordModel
from textgraph_core.recipes.document_graphs import GraphModelSettings
from textgraph_core.text.vocabulary import Documents


class GraphModel[S: GraphModelSettings](WordModel[S, GraphBatch]):
    """A subclass writes `forward`, and `adjacency` unless it takes the usual Â."""

    def __init__(self, settings: S, shape: Shape) -> None:
        super().__init__(settings, shape)
        relations = len(settings.builder.relations)
        self.aggregate = Aggregation(
            self.width, settings.is_directed, relations, settings.edge_dropout
        )

    def adjacency(self, A: Links) -> Links:
        """From the graph's own matrix to the one that `forward` finds as `graph.adjacency`."""
        return A.normalised()

    def graph_of(self, documents: Documents, edits: Edits = NO_EDITS) -> Graph:
        return build_graph(documents, self.settings_with(edits), edits.cut)

    def settings_with(self, edits: Edits) -> S:
        settings = self.settings
        # A model that was trained on relations, or on no real edges, cannot read another graph.
        if edits.graph and settings.edges == "real" and not settings.builder.relations:
            # Without word vectors, only the text itself can say which words are alike.
            similarity = settings.similarity if self.shape.vector_width else "context"
            settings = replace(settings, graph=edits.graph, similarity=similarity)
        settings = settings.with_reach(edits.reach)
        return replace(settings, edges="none") if edits.no_edges else settings

    def links_of(self, documents: Documents, graph: Graph | None = None) -> Links:
        return self.adjacency(Links.of(graph or self.graph_of(documents), documents.word_ids))

    def batch(self, documents: Documents, edits: Edits = NO_EDITS) -> GraphBatch:
        graph = self.graph_of(documents, edits)
        nodes = self.node_batch(documents, graph.nodes)
        return GraphBatch.linking(nodes, self.links_of(documents, graph))
