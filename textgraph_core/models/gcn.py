"""The simplest graph network: one layer of Kipf and Welling's GCN (ICLR 2017), then a readout.

The lessons use it four numbers wide, so that a whole prediction can be worked by hand. The layer's
own matrix is folded into the word vectors.

`step` states an equation, and the line below computes it. `keep(x)` is x, and notes it for the app.
"""

from textgraph_core.models.base import Output, Shape
from textgraph_core.models.graph_model import GraphModel
from textgraph_core.models.ops.adjacency import Links
from textgraph_core.models.ops.graph_batch import GraphBatch
from textgraph_core.models.steps import AGGREGATION, INPUT, LOGITS, POOLING, UPDATE, keep, step
from textgraph_core.recipes.document_graphs import GraphModelSettings


class GCN(GraphModel[GraphModelSettings]):
    def __init__(self, settings: GraphModelSettings, shape: Shape) -> None:
        super().__init__(settings, shape)
        self.classify = self.last_layer(settings.dropout)

    def adjacency(self, A: Links) -> Links:
        # Â = D^-½ (A + I) D^-½
        return A.with_loops().normalised()

    def forward(self, graph: GraphBatch) -> Output:
        step(INPUT, "h_i = vector(word_i)")
        h = keep(self.embed(graph))

        step(AGGREGATION, "a_i = Σ_j Â_ij h_j")
        a = keep(self.aggregate(graph.adjacency, h))

        step(UPDATE, "h′_i = ReLU(a_i)")
        h = keep(a.relu())

        step(POOLING, "s = Σ_i c_i h′_i")
        s = keep(graph.pool(h))

        step(LOGITS, "logits = sW + b")
        return Output(keep(self.classify(s)), document=s)
