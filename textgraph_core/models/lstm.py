"""An LSTM classifier (Liu, Qiu and Huang, IJCAI 2016): read the words in turn, keep the last state.

With `bidirectional`, a second LSTM reads from the end, and the two stand side by side.
A batch has B texts with n positions in all, and a state has m numbers.

`step` states an equation, and the line below computes it. `keep(x)` is x, and notes it for the app.
"""

from dataclasses import replace

import torch
from torch import Tensor, nn

from textgraph_core.builders.graph import Edges, Graph
from textgraph_core.models.base import NO_EDITS, Edits, Output, Shape
from textgraph_core.models.ops.padding import Padded, PaddedBatch
from textgraph_core.models.sequence_model import SequenceModel, in_order
from textgraph_core.models.steps import INPUT, LOGITS, POOLING, keep, step
from textgraph_core.recipes.sequences import LSTMSettings
from textgraph_core.text.vocabulary import Documents


class LSTM(SequenceModel[LSTMSettings, PaddedBatch]):
    def __init__(self, settings: LSTMSettings, shape: Shape) -> None:
        super().__init__(settings, shape)
        ways, m = 1 + settings.bidirectional, settings.memory
        self.cells = nn.ModuleList(nn.LSTM(self.width, m, batch_first=True) for _ in range(ways))
        self.classify = self.last_layer(settings.dropout, ways * m)

    def batch(self, documents: Documents, edits: Edits = NO_EDITS) -> PaddedBatch:
        ways = [Padded.of(documents.lengths, backwards=way > 0) for way in range(len(self.cells))]
        return PaddedBatch(**vars(self.positions(documents)), readings=ways)

    def forward(self, texts: PaddedBatch) -> Output:
        step(INPUT, "x_t = vector(word_t)")
        x = keep(self.embed(texts))  # (n, d)

        s = torch.cat([self.read(texts, x, way) for way in range(len(self.cells))], dim=1)

        step(LOGITS, "logits = sW + b")
        return Output(keep(self.classify(s)), document=s)

    def read(self, texts: PaddedBatch, x: Tensor, way: int) -> Tensor:
        """(B, m) what one LSTM makes of each text. t counts in the order in which it reads."""
        cell, order = self.cells[way], texts.readings[way]

        # The gates i, f and o, and the candidate g, each come from x_t and h_t−1.
        step("recurrence", "m_t = f_t ⊙ m_t−1 + i_t ⊙ g_t,  h_t = o_t ⊙ tanh(m_t)")
        h = keep(order.map(lambda block, _: cell(block)[0], x, self.settings.memory))  # (n, m)

        step(POOLING, "s = h_last")
        s = keep(order.last @ h)

        if self.settings.readout == "tfidf":  # not in the paper
            step("word weights", "s ← s + Σ_t c_t h_t")
            s = keep(s + texts.pool(h))
        return s

    def graph_of(self, documents: Documents, edits: Edits = NO_EDITS) -> Graph:
        """The chain along which the state is handed on, and back."""
        chain = in_order(documents, window=2)
        ways = [chain.edges, Edges.of(chain.edges.target, chain.edges.source)]
        return replace(chain, edges=Edges.join(ways[: len(self.cells)]))
