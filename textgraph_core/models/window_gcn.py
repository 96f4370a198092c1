"""The model of the TextLevelGNN blog post: two plain GCN layers and a Laplacian penalty.

A batch has B documents with n nodes in all, one for each position. A node's state has d numbers.

`step` states an equation, and the line below computes it. `keep(x)` is x, and notes it for the app.
"""

from textgraph_core.models.base import Output, Shape
from textgraph_core.models.graph_model import GraphModel
from textgraph_core.models.ops.adjacency import Links
from textgraph_core.models.ops.dense import Dense
from textgraph_core.models.ops.dropout import dropout
from textgraph_core.models.ops.graph_batch import GraphBatch
from textgraph_core.models.steps import AGGREGATION, INPUT, LOGITS, POOLING, UPDATE, keep, step
from textgraph_core.recipes.window_gcn import WindowGCNSettings


class WindowGCN(GraphModel[WindowGCNSettings]):
    def __init__(self, settings: WindowGCNSettings, shape: Shape) -> None:
        super().__init__(settings, shape)
        self.first = Dense(self.width, self.width, bias=False)  # W₁
        self.second = self.last_layer(dropout=0)  # W₂

    def adjacency(self, A: Links) -> Links:
        # Â = D^-½ A D^-½
        return A.with_loops_on_lone_nodes().normalised()

    def forward(self, graph: GraphBatch) -> Output:
        A = graph.adjacency

        # The first layer, H = ReLU(ÂXW₁). x is the word's vector.
        step(INPUT, "h = xW₁")
        h = keep(self.embed(graph, then=self.first))  # (n, d)

        step(AGGREGATION, "a = Âh")
        a = keep(self.aggregate(A, h))

        step(UPDATE, "h′ = ReLU(a)")
        h = keep(a.relu())

        # The second layer, ÂHW₂, and the mean of its nodes. Both are linear, so W₂ can come last.
        step(AGGREGATION, "a′ = Âh′")
        a = keep(self.aggregate(A, dropout(h, self.settings.dropout, self.training)))

        # The post's c_i make the sum a mean. The tuned recipe's are TF-IDF weights.
        step(POOLING, "s = Σ_i c_i a′_i")
        s = keep(graph.pool(a))  # (B, d)

        step(LOGITS, "logits = sW₂ + b")
        logits = keep(self.second(s))
        if not self.training:
            return Output(logits, document=s)

        # λ · trace(Hᵀ(D − A)H), for each document. The post's code sums the whole matrix instead.
        penalty = self.settings.smoothness * (A.roughness(h) / graph.size)
        return Output(logits, document=s, penalty=penalty)
