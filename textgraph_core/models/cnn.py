"""A CNN for sentences (Kim, EMNLP 2014): filters of several widths, then a max over positions.

A filter has other weights for each slot of its window, so it sees the order of the words in it.
A batch has B texts with n positions in all, and there are F filters.

`step` states an equation, and the line below computes it. `keep(x)` is x, and notes it for the app.
"""

from textgraph_core.builders.graph import Graph
from textgraph_core.models.base import NO_EDITS, Edits, Output, Shape
from textgraph_core.models.ops.filters import Filters, WindowBatch, Windows
from textgraph_core.models.sequence_model import SequenceModel, in_order
from textgraph_core.models.steps import LOGITS, POOLING, keep, step
from textgraph_core.recipes.sequences import CNNSettings
from textgraph_core.text.vocabulary import Documents


class CNN(SequenceModel[CNNSettings, WindowBatch]):
    def __init__(self, settings: CNNSettings, shape: Shape) -> None:
        super().__init__(settings, shape)
        self.convolve = Filters(self.width, settings.widths, settings.filters)  # W_f and b_f
        self.classify = self.last_layer(settings.dropout, len(settings.widths) * settings.filters)

    def batch(self, documents: Documents, edits: Edits = NO_EDITS) -> WindowBatch:
        positions = self.positions(documents)
        windows = [Windows.of(positions, width) for width in self.settings.widths]
        return WindowBatch(**vars(positions), windows=windows)

    def forward(self, texts: WindowBatch) -> Output:
        # x is the word's vector, and w the filter's width.
        step("convolution", "f_i = ReLU([x_i ; … ; x_i+w−1] W_f + b_f)")
        f = keep(self.convolve(texts, self.word_input(texts.words)).relu())  # (n, F)

        step(POOLING, "s = max_i f_i")
        s = keep(texts.max_pool(f))  # (B, F)

        if self.settings.readout == "tfidf":  # not in the paper
            step("word weights", "s ← s + Σ_i c_i f_i")
            s = keep(s + texts.pool(f))

        step(LOGITS, "logits = sW + b")
        return Output(keep(self.classify(s)), document=s)

    def graph_of(self, documents: Documents, edits: Edits = NO_EDITS) -> Graph:
        """The words that some filter sees together."""
        return in_order(documents, self.settings.filter_width)
