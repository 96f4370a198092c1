"""TextING (Zhang et al., ACL 2020): gated updates over each document's distinct words.

A batch has B documents with n nodes in all, one for each distinct word of each. A node's state has
d numbers.

`step` states an equation, and the line below computes it. `keep(x)` is x, and notes it for the app.
"""

import torch
from torch import nn

from textgraph_core.models.base import Output, Shape
from textgraph_core.models.graph_model import GraphModel
from textgraph_core.models.ops.adjacency import Links
from textgraph_core.models.ops.dense import Dense
from textgraph_core.models.ops.elementwise import tanh
from textgraph_core.models.ops.graph_batch import GraphBatch
from textgraph_core.models.ops.linear import glorot_start
from textgraph_core.models.steps import AGGREGATION, INPUT, LOGITS, POOLING, UPDATE, keep, step
from textgraph_core.recipes.texting import GENTLE_UPDATE_BIAS, TextINGSettings


class TextING(GraphModel[TextINGSettings]):
    def __init__(self, settings: TextINGSettings, shape: Shape) -> None:
        super().__init__(settings, shape)
        d = self.width
        # Each is a linear layer, and takes its inputs side by side.
        self.gates = Dense(2 * d, 2 * d)  # W_z, U_z, W_r and U_r in one matrix
        self.candidate = Dense(2 * d, d)  # W_h and U_h
        self.attention = Dense(d, 1)  # w
        self.emit = Dense(d, d)  # W_e
        self.classify = self.last_layer(settings.dropout)
        if settings.gentle_start:  # not in the paper: z starts low, and W_e as I
            nn.init.constant_(self.gates.bias[:d], GENTLE_UPDATE_BIAS)
            nn.init.eye_(self.emit.weight)
        else:  # as in the authors' code
            glorot_start(self.word_input, self.attention, self.emit, self.classify)
            glorot_start(self.gates, self.candidate, blocks_of=d)

    def adjacency(self, A: Links) -> Links:
        # Â = D^-½ A D^-½, with no loops
        return A.normalised()

    def forward(self, graph: GraphBatch) -> Output:
        # x is the word's vector.
        step(INPUT, "h = tanh(xW + b)")
        h = keep(self.embed(graph, then=tanh))  # (n, d)

        for _ in range(self.settings.steps):
            step(AGGREGATION, "a = Âh")
            a = keep(self.aggregate(graph.adjacency, h))

            step("gates", "z = σ(aW_z + hU_z + b_z),  r = σ(aW_r + hU_r + b_r)")
            z, r = keep(self.gates(a, h, then=torch.sigmoid).chunk(2, dim=1))

            step("candidate", "h̃ = tanh(aW_h + (r ⊙ h)U_h + b_h)")
            candidate = keep(self.candidate(a, r * h, then=torch.tanh))

            step(UPDATE, "h′ = z ⊙ h̃ + (1 − z) ⊙ h")
            h = keep(torch.lerp(h, candidate, z))

        step("attention", "α_v = σ(w · h_v + b)")
        attention = keep(self.attention(h, then=torch.sigmoid))  # (n, 1)

        step("node output", "g_v = α_v tanh(W_e h_v + b_e)")
        g = keep(attention * self.emit(h, then=torch.tanh))

        # The paper's c_v make the sum a mean. The tuned recipe's are TF-IDF weights.
        step(POOLING, "s = Σ_v c_v g_v + max_v g_v")
        s = keep(graph.pool(g) + graph.max_pool(g))  # (B, d)

        step(LOGITS, "logits = sW + b")
        return Output(keep(self.classify(s)), document=s)
