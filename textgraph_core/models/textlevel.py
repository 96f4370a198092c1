"""TextLevelGNN (Huang et al., EMNLP 2019): a small graph for each text, with shared parameters.

Each position of a text is a node, linked to the p positions on either side (p = window − 1). All
texts share each word's vector r and gate η, and each word pair's edge weight e.

A batch has B documents with n nodes and E one-way edges in all. A node's state has d numbers.
`step` gives the equation of the line below it, whose value `keep` hands to the lessons.
"""

import torch

from textgraph_core.models.base import Output, Shape, TrainingData
from textgraph_core.models.graph_model import GraphModel
from textgraph_core.models.ops.adjacency import Links
from textgraph_core.models.ops.graph_batch import GraphBatch
from textgraph_core.models.ops.pair_weights import PairWeights
from textgraph_core.models.ops.tables import WordGate
from textgraph_core.models.steps import AGGREGATION, INPUT, LOGITS, POOLING, UPDATE, keep, step
from textgraph_core.recipes.textlevel import TextLevelSettings


class TextLevelGNN(GraphModel[TextLevelSettings]):
    def __init__(self, settings: TextLevelSettings, shape: Shape) -> None:
        super().__init__(settings, shape)
        by_pmi = settings.edge_weights == "pmi"  # an ablation of the paper's
        self.pair_weights = PairWeights(shape.words, by_pmi=by_pmi, speed=settings.pair_speed)
        self.gate = WordGate(shape.words, settings.gate_start)
        self.classify = self.last_layer(settings.dropout)

    def adjacency(self, A: Links) -> Links:
        # A node is its own neighbour too. Nothing is normalised.
        return A.with_loops()

    def prepare(self, data: TrainingData) -> None:
        super().prepare(data)
        # An ordered pair that training links twice or more has its own e. All others share one.
        self.pair_weights.fit(map(self.links_of, data.documents.chunks()), min_count=2)

    def forward(self, graph: GraphBatch) -> Output:
        step(INPUT, "r_i = vector(word_i)")
        r = keep(self.embed(graph))  # (n, d)

        # The edge from node j to node i takes the weight of their two words.
        A = graph.adjacency.times(self.pair_weights(graph.adjacency), "e_ji")  # (E,)

        if self.settings.combine == "max":
            # The maximum is taken in each of the d dimensions apart.
            step(AGGREGATION, "M_i = max_j e_ji r_j")
            M = keep(self.aggregate.max(A, r))  # (n, d)
        else:  # another of the paper's ablations
            step(AGGREGATION, "M_i = mean_j e_ji r_j")
            M = keep(self.aggregate.mean(A, r))

        # How much of its own vector a node keeps. The sigmoid, which holds it in (0, 1), is ours.
        step("gate η", "η_i = σ(gate(word_i))")
        eta = keep(self.gate.of_nodes(graph.words))  # (n, 1)

        step(UPDATE, "r′_i = (1 − η_i) M_i + η_i r_i")
        r_new = keep(torch.lerp(M, r, eta))

        # The paper's c_i are 1. The tuned recipe's are TF-IDF weights.
        step(POOLING, "s = Σ_i c_i r′_i")
        s = document = keep(graph.pool(r_new))  # (B, d)

        # As in the authors' code. The paper has the ReLU after the last layer, which trains badly.
        if not self.classify.standardises:
            step("activation", "s ← ReLU(s)")
            s = keep(s.relu())

        step(LOGITS, "logits = sW + b")
        return Output(keep(self.classify(s)), document)
