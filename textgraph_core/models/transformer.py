"""A small Transformer encoder (Vaswani et al., NIPS 2017), trained from nothing, and a readout.

Attention is message passing over the complete graph, with weights that the words decide.
Each part normalises its input, not its output as in the paper, which needs no long warm-up.
A batch has B texts with n positions in all, and a state has d numbers.

`step` states an equation, and the line below computes it. `keep(x)` is x, and notes it for the app.
"""

from dataclasses import replace

import torch
from torch import Tensor, nn

from textgraph_core.builders.graph import Graph
from textgraph_core.models.base import NO_EDITS, Edits, Output, Shape
from textgraph_core.models.ops.attention import PassageBatch, SelfAttention, sinusoids
from textgraph_core.models.ops.dense import Dense
from textgraph_core.models.ops.elementwise import standardise
from textgraph_core.models.sequence_model import SequenceModel, in_order
from textgraph_core.models.steps import INPUT, LOGITS, POOLING, keep, step
from textgraph_core.recipes.sequences import TransformerSettings
from textgraph_core.text.vocabulary import Documents


class Transformer(SequenceModel[TransformerSettings, PassageBatch]):
    codes: Tensor  # p

    def __init__(self, settings: TransformerSettings, shape: Shape) -> None:
        super().__init__(settings, shape)
        d, layers = self.width, range(settings.layers)
        codes = settings.position_scale * sinusoids(settings.passage, d)
        self.register_buffer("codes", codes, persistent=False)
        self.attentions = nn.ModuleList(SelfAttention(d, settings.heads) for _ in layers)
        self.feed_forwards = nn.ModuleList(
            nn.Sequential(Dense(d, d), nn.ReLU(), Dense(d, d)) for _ in layers
        )
        self.classify = self.last_layer(settings.dropout)

    def batch(self, documents: Documents, edits: Edits = NO_EDITS) -> PassageBatch:
        return PassageBatch.cutting(self.positions(documents), self.settings.passage)

    def start(self, texts: PassageBatch) -> Tensor:
        # x is the word's vector, and p the code of its position.
        step(INPUT, "h_i = x_i + p_i")
        return keep(self.embed(texts) + self.codes.index_select(0, texts.place))  # (n, d)

    def forward(self, texts: PassageBatch) -> Output:
        h = self.start(texts)

        for attend, feed_forward in zip(self.attentions, self.feed_forwards, strict=True):
            # Q, K and V are products of norm(h).
            step("self-attention", "h ← h + softmax(QKᵀ / √d_k) V W_O")
            h = keep(h + attend(texts, standardise(h, self.training)))

            step("feed-forward", "h ← h + ReLU(norm(h) W₁ + b₁) W₂ + b₂")
            h = keep(h + feed_forward(standardise(h, self.training)))

        # With the paper's recipe, c_i make the sum a mean. The tuned recipe's are TF-IDF weights.
        step(POOLING, "s = Σ_i c_i h_i")
        s = keep(texts.pool(h))  # (B, d)

        step(LOGITS, "logits = sW + b")
        return Output(keep(self.classify(s)), document=s)

    @torch.no_grad()
    def graph_of(self, documents: Documents, edits: Edits = NO_EDITS) -> Graph:
        """The first layer's strongest attention."""
        texts, first = self.batch(documents), self.attentions[0]
        assert isinstance(first, SelfAttention)
        edges = first.strongest(texts, standardise(self.start(texts), training=False))
        return replace(in_order(documents, window=2), edges=edges)
