"""TensorGCN (Liu et al., AAAI 2020): three TextGCN graphs that differ in their word–word edges.

Each layer passes messages within each graph r, and then among the three copies of each node.
Any text can be folded in, as in textgcn.py.

`step` states an equation, and the line below computes it. `keep(x)` is x, and notes it for the app.
"""

from functools import partial

import torch
from torch import nn

from textgraph_core.builders.corpus_graph import dependency_pmi, similar_words, word_word_edges
from textgraph_core.models.base import NO_EDITS, Edits, Model, Output, Shape, TrainingData
from textgraph_core.models.ops.corpus_graph import thinned
from textgraph_core.models.ops.dropout import dropout
from textgraph_core.models.ops.graph_tensor import AmongCopies, FoldedIntoEach, GraphWithVectors
from textgraph_core.models.steps import LOGITS, keep, step
from textgraph_core.recipes.tensorgcn import TensorGCNSettings
from textgraph_core.text.vocabulary import Documents


class TensorGCN(Model[TensorGCNSettings, FoldedIntoEach]):
    def __init__(self, settings: TensorGCNSettings, shape: Shape) -> None:
        super().__init__(settings, shape)
        self.nearby = GraphWithVectors(settings, shape)  # each is an Â_r and its W₀_r
        self.meaning = GraphWithVectors(settings, shape)
        self.syntax = GraphWithVectors(settings, shape)
        self.graphs = (self.nearby, self.meaning, self.syntax)
        self.among = AmongCopies(settings.width, len(self.graphs), settings.gentle_start)  # W
        self.second = nn.Linear(len(self.graphs) * settings.width, shape.labels)  # each W₁_r

    def prepare(self, data: TrainingData) -> None:
        super().prepare(data)
        settings, documents = self.settings, data.documents.followed_by(data.unlabelled)
        edges = partial(word_word_edges, documents, self.shape.words)
        nearby = edges(settings.edges)
        meaning = edges(settings.edges, partial(similar_words, k=settings.similar_words))
        syntax = edges("none" if settings.parses == "off" else settings.edges, dependency_pmi)
        # All three get the same document–word edges.
        self.nearby.build(thinned(nearby, settings), documents, self.word_weights)
        self.meaning.build(settings.meaning_weight * meaning, documents, self.word_weights)
        self.syntax.build(thinned(syntax, settings), documents, self.word_weights)
        vectors = documents.by_vocabulary(documents.vectors, self.shape.words)
        for A in self.graphs:
            A.vectors = settings.vector_length * torch.from_numpy(vectors)

    def batch(self, documents: Documents, edits: Edits = NO_EDITS) -> FoldedIntoEach:
        return FoldedIntoEach.of([A.fold_in(documents, self.word_weights) for A in self.graphs])

    def forward(self, batch: FoldedIntoEach) -> Output:
        graphs = list(zip(self.graphs, batch.copies, strict=True))
        drop = partial(dropout, rate=self.settings.dropout, training=self.training)

        step("within each graph", "H_r = ReLU(Â_r X W₀_r)")
        H = keep([A.convolve(texts, A.inputs(texts)).map(torch.relu) for A, texts in graphs])

        step("among the copies", "H′_r = ReLU(Σ_q≠r H_q W)")
        H = keep(self.among.of_nodes(H))

        # The second layer's messages among the copies, and the mean over the graphs that ends the
        # model, are both linear. So they are part of W₁_r.
        step(LOGITS, "logits = Σ_r Â_r H′_r W₁_r")
        rows = [A.into_texts(texts, h.map(drop)) for (A, texts), h in zip(graphs, H, strict=True)]
        document = torch.cat(rows, dim=1)
        return Output(keep(self.second(document)), document)

    def settle(self) -> None:
        # No text that is folded in changes the words' rows of H′.
        inputs = [A.inputs() for A in self.graphs]
        within = [A.into_words(X).relu() for A, X in zip(self.graphs, inputs, strict=True)]
        for A, X, H in zip(self.graphs, inputs, self.among.mix(within), strict=True):
            A.settled_inputs, A.word_hidden = X.words, H
