"""PDGCN (Zhang, Yin and Zhi): a GCN over words and labels, linked by label distributions.

N words, L labels, B documents. Equation numbers are the paper's.
"""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import torch
from scipy import sparse
from torch import Tensor, nn
from torch.nn import functional as F

from textgraph_core.arrays import Ints
from textgraph_core.builders import label_word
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
from textgraph_core.text.statistics import tfidf_matrix
from textgraph_core.text.vocabulary import Documents


@dataclass(frozen=True, kw_only=True)
class PDGCNSettings(GradientSettings):
    PAPER: ClassVar = {
        **PLAIN_TRAINING,
        "weighting": "binary",
        "smoothing": 0.0,
        "score_scale": 1.0,
        "shrinkage": 0.0,
        "batches": 1,
        "epsilon": 1e-8,
        "learning_rate": 0.01,
        "epochs": 300,
        "patience": 60,
    }

    learning_rate: float = 0.007
    epsilon: float = 5e-4
    label_smoothing: float = 0.0
    dropout: float = 0.3
    d: int = option(10, "Numbers per label in each node's output.", bounds=(1, 64), basic=True)
    orthogonality: float = option(
        1.0, "λ, the weight of the loss that keeps labels apart.", bounds=(0, 100), basic=True
    )
    width: int = option(200, "Numbers in each node's hidden state.", bounds=(2, 1024))
    weighting: str = option("tfidf", "The entries of G.", choices=("tfidf", "binary"))
    smoothing: float = option(
        1.0, "Imagined documents added to each word's counts.", bounds=(0, 1000)
    )
    score_scale: float = option(
        0.0, "Multiplies every word's scores; 0 chooses by the labels.", bounds=(0, 1000)
    )
    shrinkage: float = option(
        0.7, "The weight of a penalty on the squared scores.", bounds=(0, 1000)
    )
    batches: int = option(10, "Training steps in each epoch.", bounds=(1, 1000))
    unknown_words: bool = option(
        False, "Estimate unseen words' labels from unlabelled text (eq. 7)."
    )
    edges: str = option("real", "Ablations of the graph.", choices=(*EDGE_CONTROLS, "cooccurrence"))
    inputs: str = option(
        "one-hot", "What each word node starts as.", choices=("one-hot", "vectors")
    )
    vectors: str = option(
        "auto",
        "Word vectors: auto, minilm, corpus, or a GloVe or word2vec text file.",
        only_with=("inputs", "vectors"),
    )

    @property
    def vector_source(self) -> str | None:
        return self.vectors if self.applies("vectors") else None

    @property
    def reads_unlabelled(self) -> bool:
        return self.unknown_words


class PDGCN(Model[PDGCNSettings, BagBatch]):
    title = "PDGCN"
    source = "the paper's label-word model"
    summary = "Links words to labels by how often they meet; a prediction is a sum of word scores."
    Settings = PDGCNSettings
    HAS_LABEL_GRAPH = True
    CONTROLS = (
        "No edges: A = I, so no word hears a label or another word, but a document still sums its "
        "words' scores. Shuffled: each word gets another word's edges."
    )
    ADDITIVE = True
    TRAINING_ONLY = ("first", "second")

    counts: Tensor  # (N, L) training documents with each word and label
    distribution: Tensor  # (N, L) P
    scores: Tensor  # (N, L) S = H_W H_Yᵀ
    factor: Tensor  # (N + L, L) D^-½ Q
    features: Tensor  # (N + L, D + L), for word-vector input

    def __init__(self, settings: PDGCNSettings, shape: Shape) -> None:
        super().__init__(settings, shape)
        self.first = nn.Parameter(torch.empty(0))
        self.second = nn.Parameter(torch.empty(0))
        for name in ("counts", "distribution", "scores"):
            self.register_buffer(name, torch.empty(0))
        for name in ("factor", "features"):
            self.register_buffer(name, torch.empty(0), persistent=False)
        self.ridge, self.scale = 0.0, 1.0
        self.cooccurrence: SparseMatrix | None = None

    def planned_epochs(self, documents: int) -> int:
        return 12

    def batch_size(self, documents: int) -> int:
        # Every step convolves the whole graph, so the number of steps is fixed, not their size.
        return -(-documents // self.settings.batches)

    def prepare(self, data: TrainingData) -> None:
        super().prepare(data)
        (words, labels, _), settings = self.shape, self.settings
        # The less text there is, the less each score can be trusted.
        self.ridge = settings.shrinkage / len(data.documents.tokens)
        self.scale = settings.score_scale or _usual_scale(np.bincount(data.targets))
        word_counts = data.documents.known_counts(words)
        counts = label_word.label_totals(word_counts.sign(), data.targets, labels)
        distribution = label_word.label_distribution(counts, settings.smoothing)
        if settings.unknown_words:
            occurs = sparse.vstack([word_counts, data.unlabelled.known_counts(words)]).sign()
            distribution = label_word.with_unknown_words(distribution, occurs)
        self.counts, self.distribution = float_tensor(counts), float_tensor(distribution)

        if settings.edges == "shuffled":
            distribution = np.random.default_rng(0).permutation(distribution)
        q = label_word.edge_factor(distribution)
        # The degrees of A = QQᵀ are Q(Qᵀ1).
        self.factor = float_tensor(q / np.sqrt(np.maximum(q @ q.sum(axis=0), 1e-12))[:, None])
        if settings.edges == "cooccurrence":
            self.cooccurrence = self._cooccurrence_graph(data)

        if settings.inputs == "vectors":
            vectors = data.documents.by_vocabulary(data.documents.vectors, words)
            self.features = torch.block_diag(float_tensor(vectors), torch.eye(labels))
        inputs = len(self.features.T) if len(self.features) else words + labels
        # Words start near zero, so that at first a word is only what the graph says about it.
        first = torch.randn(inputs, settings.width) * 0.001
        first[-labels:] *= 100
        self.first = nn.Parameter(first)
        self.second = nn.Parameter(
            nn.init.xavier_uniform_(torch.empty(settings.width, settings.d * labels))
        )

    def batch(self, documents: Documents, edits: Edits = NO_EDITS) -> BagBatch:
        bag = Bag.of(documents)
        # Eq. 2 has G = 1 where a word occurs. Our default is TF-IDF.
        weight = np.ones(len(bag.word), dtype=np.float32)
        if self.settings.weighting == "tfidf":
            weight = bag.tfidf(documents, self.word_weights)
        return bag.batch(weight, (len(documents), self.shape.words))

    def forward(self, batch: BagBatch) -> Output:
        if not self.training:
            return Output(batch @ self.scores)
        scores, label_states = self._convolve()
        # Eq. 21-24: λ · MSE(H_Y H_Yᵀ, I)
        identity = torch.eye(self.shape.labels, device=scores.device)
        penalty = self.settings.orthogonality * F.mse_loss(label_states @ label_states.T, identity)
        # Not in the paper: a ridge penalty, which keeps rare words from memorising their texts.
        penalty = penalty + self.ridge * scores.square().sum()
        # Eq. 18-19: logits = G H_W H_Yᵀ
        return Output(batch @ scores, penalty=penalty)

    def settle(self) -> None:
        self.scores = self._convolve()[0]

    def internals(self, batch: BagBatch, output: Output) -> Internals:
        return batch.word_weights()

    def _convolve(self) -> tuple[Tensor, Tensor]:
        """S = H_W H_Yᵀ, (N, L), and H_Y, (L, d·L)."""
        words = self.shape.words
        # Eq. 15-17, first layer: T = HW; H′ = ReLU(ÂT + T). For one-hot H, T is W itself.
        t = self.features @ self.first if len(self.features) else self.first
        clean = self._spread(t).relu_()
        hidden = dropout(clean, self.settings.dropout, self.training)
        # The second layer has no activation, so its products can be taken in the cheapest order:
        # H_Y first, then the L scores of each word, never its d·L outputs.
        # Labels read the hidden layer without dropout, whose noise would shake every score at once.
        label_states = self._label_rows() @ clean @ self.second
        scores = self._spread(hidden @ (self.second @ label_states.T))[:words]
        # Centring each word's scores changes no probability, but the hinge loss learns faster.
        scores = scores - scores.mean(dim=1, keepdim=True)
        return self.scale * scores, label_states

    def _spread(self, t: Tensor) -> Tensor:
        """ÂT + T, where ÂT = D^-½ Q (Qᵀ D^-½ T)."""
        if self.settings.edges == "none":
            return 2 * t
        if self.cooccurrence:
            return self.cooccurrence @ t + t
        return torch.addmm(t, self.factor, self.factor.T @ t)

    def _label_rows(self) -> Tensor:
        """(L, N + L) the labels' rows of Â + I, which is symmetric."""
        picks = F.pad(
            torch.eye(self.shape.labels, device=self.factor.device), (0, 0, self.shape.words, 0)
        )
        return self._spread(picks).T

    def _cooccurrence_graph(self, data: TrainingData) -> SparseMatrix:
        """The paper's ablation: PMI between words, and mean TF-IDF from labels to words."""
        words, labels, _ = self.shape
        documents = data.documents
        tfidf = tfidf_matrix(
            documents.known_counts(words), documents.by_vocabulary(documents.idf, words)
        )
        means = label_word.label_totals(tfidf, data.targets, labels) / np.bincount(data.targets)
        adjacency, _ = normalised_adjacency(
            word_word_edges(documents, words), sparse.csr_array(means.T)
        )
        return SparseMatrix.from_scipy(adjacency)


def _usual_scale(label_sizes: Ints) -> float:
    """With H_Y held at length 1, unscaled scores take many steps to grow large enough.

    Few labels need little, and then the graph learns before single words can memorise. But a rare
    label's words must be able to outweigh the odds against it, which every common word carries.
    """
    odds = np.log(label_sizes.max() / label_sizes.min())
    return min(max(0.6 * len(label_sizes), float(odds)), 20)
