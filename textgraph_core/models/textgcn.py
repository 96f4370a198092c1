"""TextGCN (Yao et al., AAAI 2019): one graph of all words and all documents.

N words; M documents in the graph, the training ones first; B documents in a batch.
A text is classified by folding it in: it reads from the trained word nodes, and changes none.
"""

from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np
import torch
from scipy import sparse
from torch import Tensor, nn

from textgraph_core.builders.corpus_graph import normalised_adjacency, word_word_edges
from textgraph_core.builders.document import EDGE_CONTROLS
from textgraph_core.models.bag_model import Bag, BagBatch
from textgraph_core.models.base import (
    NO_EDITS,
    PLAIN_TRAINING,
    Edits,
    GradientSettings,
    Internals,
    Model,
    Output,
    Shape,
    TrainingData,
)
from textgraph_core.models.ops.elementwise import dropout
from textgraph_core.models.ops.sparse import SparseMatrix, float_tensor
from textgraph_core.settings import option
from textgraph_core.text.vocabulary import Documents

# Rows of TF-IDF have length 1 here. This brings them to about the size of the paper's raw values.
DOCUMENT_EDGE_WEIGHT = 30.0


@dataclass(frozen=True, kw_only=True)
class TextGCNSettings(GradientSettings):
    PAPER: ClassVar = {
        **PLAIN_TRAINING,
        "document_input": "one-hot",
        "residual": False,
        "degree_power": 0.0,
        "min_pmi": 0.0,
        "pmi_weight": 1.0,
        "width": 200,
        "min_documents": 5,
        "learning_rate": 0.02,
        "epsilon": 1e-8,
        "epochs": 200,
        "patience": 30,
    }

    learning_rate: float = 0.025
    epsilon: float = 5e-5
    dropout: float = 0.6
    word_dropout: float = 0.25
    label_smoothing: float = 0.0
    width: int = option(96, "Numbers in each node's hidden state.", bounds=(2, 1024))
    edges: str = option("real", "Controls for testing the word-word edges.", choices=EDGE_CONTROLS)
    min_pmi: float = option(1.0, "Keep only word-word edges with a higher PMI.", bounds=(0, 20))
    pmi_weight: float = option(0.02, "Multiplies the word-word edges.", bounds=(0, 100))
    document_input: str = option(
        "words", "What a document's node starts as.", choices=("words", "one-hot")
    )
    degree_power: float = option(
        0.3, "Common words learn faster, by their degree to this power.", bounds=(0, 1)
    )
    residual: bool = option(True, "Each node also keeps its own state from layer to layer.")

    @property
    def reads_unlabelled(self) -> bool:
        return True


@dataclass(frozen=True, kw_only=True)
class TextGCNBatch(BagBatch):
    """`entries` holds the documents' rows of Â."""

    tfidf: SparseMatrix  # (B, N)
    loop: Tensor  # (B, 1) Â's entry from each document to itself


class TextGCN(Model[TextGCNSettings, TextGCNBatch]):
    title = "TextGCN"
    source = "the corpus-level graph"
    summary = "One graph holds every word and document. New text is folded in through its words."
    Settings = TextGCNSettings
    CONTROLS = (
        "Both controls keep every document–word edge, so this tests the word–word edges alone. "
        "No edges removes those; shuffled joins the wrong words."
    )
    USUALLY_BEST_LAST = False
    TRAINING_ONLY = ("first_of_documents",)

    word_degree: Tensor  # (N,)
    word_hidden: Tensor  # (N, width) the word nodes after the first layer

    def __init__(self, settings: TextGCNSettings, shape: Shape) -> None:
        super().__init__(settings, shape)
        self.first = nn.Parameter(0.01 * torch.randn(shape.words, settings.width))
        self.first_of_documents = nn.Parameter(torch.empty(0))  # (M, width), for one-hot documents
        self.second = nn.Linear(settings.width, shape.labels)
        self.register_buffer("word_degree", torch.ones(shape.words))
        self.register_buffer("word_hidden", torch.zeros(shape.words, settings.width))
        self.word_rows: SparseMatrix | None = None  # (N, N + M) the words' rows of Â
        self.document_words: SparseMatrix | None = None  # (M, N)
        # Not in the paper. Â leaves a common word next to nothing of its own state, so without this
        # the model leans on rare words.
        self.kept = float(settings.residual)

    def planned_epochs(self, documents: int) -> int:
        return 100

    def prepare(self, data: TrainingData) -> None:
        super().prepare(data)
        words, settings = self.shape.words, self.settings
        everything = data.documents.followed_by(data.unlabelled)
        bag = Bag.of(everything)
        entries = (bag.tfidf(everything, self.word_weights), (bag.document, bag.feature))
        tfidf = sparse.csr_array(entries, shape=(len(everything), words))
        word_word = word_word_edges(everything, words, settings.edges)
        word_word.data *= settings.pmi_weight * (word_word.data > settings.min_pmi)
        word_word.eliminate_zeros()
        adjacency, degrees = normalised_adjacency(word_word, DOCUMENT_EDGE_WEIGHT * tfidf)
        self.word_degree = float_tensor(degrees[:words])
        self.word_rows = SparseMatrix.from_scipy(adjacency[:words])
        if settings.document_input == "words":
            self.document_words = SparseMatrix.from_scipy(tfidf)
        else:
            self.first_of_documents = nn.Parameter(
                0.01 * torch.randn(len(everything), settings.width)
            )

    def batch(self, documents: Documents, edits: Edits = NO_EDITS) -> TextGCNBatch:
        bag, shape = Bag.of(documents), (len(documents), self.shape.words)
        tfidf = bag.tfidf(documents, self.word_weights)
        edge = DOCUMENT_EDGE_WEIGHT * tfidf
        degree = 1 + np.bincount(bag.document, edge, minlength=len(documents))
        word_degree = self.word_degree.cpu().numpy()
        batch = bag.batch(edge / np.sqrt(degree[bag.document] * word_degree[bag.feature]), shape)
        return TextGCNBatch(
            **vars(batch),
            tfidf=replace(batch.entries, weight=float_tensor(tfidf)),
            loop=float_tensor(1 / degree)[:, None],
        )

    def forward(self, batch: TextGCNBatch) -> Output:
        rate, own_share = self.settings.dropout, batch.loop + self.kept
        first = self._word_inputs()
        words = dropout(self._word_hidden(first), rate, True) if self.training else self.word_hidden
        # H = ReLU(ÂXW₁), for the documents' own nodes. A text that is folded in has no one-hot row,
        # so here no document reads its own; by default its input is its row of TF-IDF instead.
        own = batch @ first
        if self.settings.document_input == "words":
            own = own + own_share * (batch.tfidf.scaled(batch.node_mask) @ first)
        # logits = ÂHW₂
        document = batch @ words + own_share * dropout(own.relu(), rate, self.training)
        return Output(self.second(document), document)

    def settle(self) -> None:
        self.word_hidden = self._word_hidden(self._word_inputs())

    def internals(self, batch: TextGCNBatch, output: Output) -> Internals:
        return batch.word_weights()

    def _word_inputs(self) -> Tensor:
        """XW₁ for the one-hot words. The paper has no scale: there, rare words learn fastest."""
        scale = (self.word_degree / self.word_degree.mean()) ** self.settings.degree_power
        return scale[:, None] * self.first

    def _word_hidden(self, first: Tensor) -> Tensor:
        """H = ReLU(ÂXW₁), for the word nodes."""
        assert self.word_rows
        documents = self.document_words @ first if self.document_words else self.first_of_documents
        return (self.word_rows @ torch.cat([first, documents]) + self.kept * first).relu()
