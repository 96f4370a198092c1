"""The model of the TextING blog post: one linear aggregation over a kNN graph.

A batch has B documents with n nodes in all, one for each distinct word of each. A node's state has
d numbers.

`step` states an equation, and the line below computes it. `keep(x)` is x, and notes it for the app.
"""

import numpy as np

from textgraph_core.models.base import Output, Shape
from textgraph_core.models.graph_model import GraphModel
from textgraph_core.models.ops.adjacency import Links
from textgraph_core.models.ops.graph_batch import GraphBatch
from textgraph_core.models.steps import AGGREGATION, INPUT, LOGITS, POOLING, keep, step
from textgraph_core.recipes.knn_sgc import KnnSGCSettings

TINY = 1e-9  # keeps a division off zero


class KnnSGC(GraphModel[KnnSGCSettings]):
    def __init__(self, settings: KnnSGCSettings, shape: Shape) -> None:
        super().__init__(settings, shape)
        self.classify = self.last_layer(settings.dropout)

    def adjacency(self, A: Links) -> Links:
        # The post has no loops, so a word that resembles no other is never heard.
        A = A.with_loops() if self.settings.loops else A.with_loops_on_lone_nodes()
        return A.weighted("sim(i, j) / √(d_i)", A.similarity / np.sqrt(A.neighbours[A.receiver]))

    def forward(self, graph: GraphBatch) -> Output:
        A = graph.adjacency
        x = self.word_input(graph.words)  # each distinct word's vector

        # The post has the TF-IDF alone, but one number cannot say which word a node is.
        step(INPUT, "h_i = tfidf_i · x_i")
        h = keep(graph.tfidf * graph.on_nodes(x))  # (n, d)

        # j runs over i's neighbours.
        step("importance α", "α_i = ‖h_i‖ / mean_j ‖h_j‖")
        length = graph.tfidf * graph.on_nodes(x.norm(dim=1, keepdim=True), masked=False)
        alpha = keep(length / A.neighbour_mean(length).clamp(min=TINY))  # (n, 1)

        # There is no activation.
        step(AGGREGATION, "h′_i = Σ_j sim(i, j) α_j h_j / √(d_i)")
        h = keep(self.aggregate(A, h, loudness=alpha))

        step(POOLING, "s = Σ_i c_i h′_i")  # with c_i = 1, unless `readout` is changed
        s = keep(graph.pool(h))  # (B, d)

        step(LOGITS, "logits = sW + b")
        return Output(keep(self.classify(s)), document=s)
