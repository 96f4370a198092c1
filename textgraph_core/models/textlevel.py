"""TextLevelGNN (Huang et al., EMNLP 2019): a small graph for each text, with shared parameters.

Each position of a text is a node, linked to the p positions on either side. The setting `window` is
p + 1. All texts share what training learns: each word's vector r, which starts as a pretrained one;
each word's gate η; each word pair's edge weight e; and the last layer's W and b.

A batch has B documents with n nodes in all, and a node's state has d numbers. "Tuned" marks what
our default settings add, and --paper does not.
`step` states an equation, and the line below computes it. `keep(x)` is x, and notes it for the app.
"""

from textgraph_core.models.base import Output, Shape, TrainingData
from textgraph_core.models.graph_model import GraphModel
from textgraph_core.models.ops.adjacency import Links
from textgraph_core.models.ops.elementwise import blend
from textgraph_core.models.ops.graph_batch import GraphBatch
from textgraph_core.models.ops.pair_weights import PairWeights
from textgraph_core.models.ops.tables import WordGate
from textgraph_core.models.steps import AGGREGATION, INPUT, LOGITS, POOLING, UPDATE, keep, step
from textgraph_core.recipes.textlevel import TextLevelSettings


class TextLevelGNN(GraphModel[TextLevelSettings]):
    def __init__(self, settings: TextLevelSettings, shape: Shape) -> None:
        super().__init__(settings, shape)
        self.pair_weights = PairWeights(shape.words, settings)  # e
        self.gate = WordGate(shape.words, settings.gate_start)  # η
        self.classify = self.last_layer(settings.dropout)  # dropout, then W and b

    def adjacency(self, A: Links) -> Links:
        """GraphModel builds each text's graph, with a 1 for every edge, and hands it to this."""
        # A node is its own neighbour too. Nothing is normalised.
        return A.with_loops()

    def prepare(self, data: TrainingData) -> None:
        super().prepare(data)
        training_graphs = map(self.links_of, data.documents.chunks())
        # An ordered pair that they link twice or more gets its own e. All other pairs share one.
        # Each e starts at 1. In one of the paper's ablations it is fixed at the pair's PMI.
        self.pair_weights.fit(training_graphs, min_count=2)

    def forward(self, graph: GraphBatch) -> Output:
        step(INPUT, "r_i = vector(word_i)")
        r = keep(self.embed(graph))  # (n, d)

        # The edge from node j to node i takes the weight of their two words.
        e = self.pair_weights(graph.adjacency)  # one number for each edge
        A = graph.adjacency.times(e, shown_as="e_ji")

        if self.settings.combine == "max":
            # j runs over i's neighbours, and each of the d dimensions has its own maximum.
            step(AGGREGATION, "M_i = max_j e_ji r_j")
            M = keep(self.aggregate.max(A, r))  # (n, d)
        else:  # another of the paper's ablations
            step(AGGREGATION, "M_i = mean_j e_ji r_j")
            M = keep(self.aggregate.mean(A, r))

        # How much of its own vector a node keeps. The sigmoid, which holds it in (0, 1), is ours.
        step("gate η", "η_i = σ(gate(word_i))")
        eta = keep(self.gate.of_nodes(graph.words))  # (n, 1)

        step(UPDATE, "r′_i = (1 − η_i) M_i + η_i r_i")
        r_new = keep(blend(M, r, eta))

        # `pool` weights node i by c_i, which is 1. Tuned: it is the word's TF-IDF.
        step(POOLING, "s = Σ_i c_i r′_i")
        s = keep(graph.pool(r_new))  # (B, d)
        document = s  # the vector that the app's map of documents shows

        # The ReLU stands here in the authors' code. After W, as in the paper, it trains badly.
        # Tuned: in its place, `classify` first brings s to mean 0 and deviation 1.
        if self.settings.readout != "tfidf":
            step("activation", "s ← ReLU(s)")
            s = keep(s.relu())

        step(LOGITS, "logits = sW + b")
        return Output(keep(self.classify(s)), document)
