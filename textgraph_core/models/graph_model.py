"""What the models with one graph per document inherit: inputs, aggregation and batching."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

import numpy as np
from torch import Tensor

from textgraph_core.arrays import Floats
from textgraph_core.builders.document import build_graph
from textgraph_core.builders.graph import Graph, Nodes, word_nodes
from textgraph_core.models.base import NO_EDITS, Edits, Model, Shape, TrainingData
from textgraph_core.models.ops.adjacency import Links
from textgraph_core.models.ops.aggregation import Aggregation
from textgraph_core.models.ops.graph_batch import GraphBatch
from textgraph_core.models.ops.linear import LastLayer
from textgraph_core.models.ops.tables import WordInput
from textgraph_core.recipes.document_graphs import GraphModelSettings
from textgraph_core.text.vocabulary import Documents

S = TypeVar("S", bound=GraphModelSettings)


class GraphModel(Model[S, GraphBatch]):
    """A subclass writes `forward`, and `adjacency` unless it takes the usual Â."""

    def __init__(self, settings: S, shape: Shape) -> None:
        super().__init__(settings, shape)
        self.word_input = WordInput(settings, shape.words, shape.vector_width)
        self.width = self.word_input.width
        relations = len(settings.builder.relations)
        self.aggregate = Aggregation(
            self.width, settings.is_directed, relations, settings.edge_dropout
        )

    def prepare(self, data: TrainingData) -> None:
        super().prepare(data)
        self.word_input.fit(data.documents)

    def adjacency(self, A: Links) -> Links:
        """From the graph's own matrix to the one that `forward` finds as `graph.adjacency`."""
        return A.normalised()

    def embed(self, graph: GraphBatch, then: Callable[[Tensor], Tensor] = lambda x: x) -> Tensor:
        """(n, d) each node's word vector. `then` is applied once for each distinct word."""
        return graph.on_nodes(then(self.word_input(graph.words)))

    def last_layer(self, dropout: float) -> LastLayer:
        return LastLayer(
            self.width,
            self.shape.labels,
            readout=self.settings.readout,
            dropout=dropout,
            offset=self.shape.has_pieces,
        )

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
        links, tfidf = self.links_of(documents, graph), self._tfidf(documents, graph.nodes)
        return GraphBatch.of(documents, graph.nodes, links, tfidf, self.settings.readout)

    def _tfidf(self, documents: Documents, nodes: Nodes) -> Floats:
        """(n,) each word's weight in its document, shared out among that word's nodes."""
        words = word_nodes(documents) if nodes.are_positions else nodes
        per_token = (self.word_weights.of(documents, words) / words.counts)[words.of_token]
        return np.bincount(nodes.of_token, per_token, minlength=len(nodes)).astype(float)
