"""TextGCN (Yao et al., AAAI 2019): two GCN layers over one graph of all words and all documents.

The paper can classify only the documents in its graph. Here any text can be folded in, as one more
node that reads from the trained words.

`step` states an equation, and the line below computes it. `keep(x)` is x, and notes it for the app.
"""

from functools import partial

import torch
from torch import nn

from textgraph_core.builders.corpus_graph import word_word_edges
from textgraph_core.models.base import NO_EDITS, Edits, Model, Output, Shape, TrainingData
from textgraph_core.models.ops.corpus_graph import CorpusGraph, FoldedIn, thinned
from textgraph_core.models.ops.dropout import dropout
from textgraph_core.models.steps import LOGITS, keep, step
from textgraph_core.recipes.textgcn import TextGCNSettings
from textgraph_core.text.vocabulary import Documents


class TextGCN(Model[TextGCNSettings, FoldedIn]):
    def __init__(self, settings: TextGCNSettings, shape: Shape) -> None:
        super().__init__(settings, shape)
        self.graph = CorpusGraph(settings, shape.words)  # Â and W₀
        self.second = nn.Linear(settings.width, shape.labels)  # W₁

    def prepare(self, data: TrainingData) -> None:
        super().prepare(data)
        # Test documents are nodes too, without their labels.
        documents = data.documents.followed_by(data.unlabelled)
        # A_ij is the PMI of two words, the TF-IDF of a word in a document, and 1 where i = j.
        pmi = word_word_edges(documents, self.shape.words, self.settings.edges)
        # Â = D^-½ A D^-½
        self.graph.build(thinned(pmi, self.settings), documents, self.word_weights)

    def batch(self, documents: Documents, edits: Edits = NO_EDITS) -> FoldedIn:
        return self.graph.fold_in(documents, self.word_weights)

    def forward(self, texts: FoldedIn) -> Output:
        A, drop = self.graph, partial(dropout, rate=self.settings.dropout, training=self.training)

        # X is one-hot, so XW₀ is a trained row for each node.
        step("layer 1", "H = ReLU(ÂXW₀)")
        H = keep(A.convolve(texts, A.inputs(texts)).map(torch.relu))

        # Only the texts' own rows are needed.
        step(LOGITS, "logits = ÂHW₁")
        document = A.into_texts(texts, H.map(drop))
        return Output(keep(self.second(document)), document)

    def settle(self) -> None:
        # No text that is folded in changes the words' rows of H.
        self.graph.word_hidden = self.graph.into_words(self.graph.inputs()).relu()
