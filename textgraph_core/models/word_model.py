"""What the models that start from word vectors inherit: their inputs and their last layer."""

from collections.abc import Callable

import numpy as np
from torch import Tensor

from textgraph_core.builders.graph import Nodes, word_nodes
from textgraph_core.models.base import Model, Shape, TrainingData
from textgraph_core.models.ops.linear import LastLayer
from textgraph_core.models.ops.node_batch import NodeBatch
from textgraph_core.models.ops.tables import WordInput
from textgraph_core.recipes.word_models import WordModelSettings
from textgraph_core.text.vocabulary import Documents


class WordModel[S: WordModelSettings, B: NodeBatch](Model[S, B]):
    def __init__(self, settings: S, shape: Shape) -> None:
        super().__init__(settings, shape)
        self.word_input = WordInput(settings, shape.words, shape.vector_width)
        self.width = self.word_input.width

    def prepare(self, data: TrainingData) -> None:
        super().prepare(data)
        self.word_input.fit(data.documents)

    def embed(self, batch: B, then: Callable[[Tensor], Tensor] = lambda x: x) -> Tensor:
        """(n, d) each node's word vector. `then` is applied once for each distinct word."""
        return batch.on_nodes(then(self.word_input(batch.words)))

    def last_layer(self, dropout: float, width: int | None = None) -> LastLayer:
        return LastLayer(
            width or self.width,
            self.shape.labels,
            readout=self.settings.readout,
            dropout=dropout,
            offset=self.shape.has_pieces,
        )

    def node_batch(self, documents: Documents, nodes: Nodes) -> NodeBatch:
        # Each word's weight in its document is shared out among that word's nodes.
        words = word_nodes(documents) if nodes.are_positions else nodes
        per_token = (self.word_weights.of(documents, words) / words.counts)[words.of_token]
        tfidf = np.bincount(nodes.of_token, per_token, minlength=len(nodes)).astype(float)
        return NodeBatch.of(documents, nodes, tfidf, self.settings.readout)
