"""fastText (Joulin et al., EACL 2017): the mean of word and bigram vectors, then a linear layer.

The paper hashes its bigrams. Here each has a row of its own, and an unseen one adds nothing.
A batch has B texts with n positions in all, and a vector has d numbers.

`step` states an equation, and the line below computes it. `keep(x)` is x, and notes it for the app.
"""

from dataclasses import replace

from textgraph_core.builders.graph import Edges, Graph
from textgraph_core.models.base import NO_EDITS, Edits, Output, Shape, TrainingData
from textgraph_core.models.ops.bigrams import BigramBatch, BigramTable
from textgraph_core.models.sequence_model import SequenceModel, in_order
from textgraph_core.models.steps import INPUT, LOGITS, POOLING, keep, step
from textgraph_core.recipes.sequences import FastTextSettings
from textgraph_core.text.vocabulary import Documents


class FastText(SequenceModel[FastTextSettings, BigramBatch]):
    def __init__(self, settings: FastTextSettings, shape: Shape) -> None:
        super().__init__(settings, shape)
        self.bigrams = BigramTable(shape.words, self.width)  # v
        self.classify = self.last_layer(settings.dropout)

    def prepare(self, data: TrainingData) -> None:
        super().prepare(data)
        if self.settings.bigrams:
            self.bigrams.fit(data.documents)

    def batch(self, documents: Documents, edits: Edits = NO_EDITS) -> BigramBatch:
        return self.bigrams.batch(documents, self.positions(documents))

    def forward(self, texts: BigramBatch) -> Output:
        # x is the word's vector. Two words share their bigram's, so that each gets half its score.
        step(INPUT, "h_i = x_i + ½ v(word_i−1, word_i) + ½ v(word_i, word_i+1)")
        h = keep(self.embed(texts) + self.bigrams(texts))  # (n, d)

        # The paper's c_i make the sum a mean. The tuned recipe's are TF-IDF weights.
        step(POOLING, "s = Σ_i c_i h_i")
        s = keep(texts.pool(h))  # (B, d)

        step(LOGITS, "logits = sW + b")
        return Output(keep(self.classify(s)), document=s)

    def graph_of(self, documents: Documents, edits: Edits = NO_EDITS) -> Graph:
        """The bigrams that have a vector."""
        first, _ = self.bigrams.find(documents)
        return replace(in_order(documents, window=2), edges=Edges.of(first, first + 1))
