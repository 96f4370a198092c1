"""What a model inherits whose prediction is exactly a sum of word scores: logits = GS."""

import numpy as np
import torch
from torch import Tensor, nn

from textgraph_core.models.base import NO_EDITS, Edits, Model, Shape, TrainingData
from textgraph_core.models.ops.bags import Bag, BagBatch
from textgraph_core.recipes.pdgcn import BIAS_SPEED, PDGCNSettings
from textgraph_core.text.vocabulary import Documents


class WordScoreModel(Model[PDGCNSettings, BagBatch]):
    """A run stores these three (N, L) tables, and none of the weights that gave the scores."""

    counts: Tensor  # training documents with each word and label
    distribution: Tensor  # P
    scores: Tensor  # S

    def __init__(self, settings: PDGCNSettings, shape: Shape) -> None:
        super().__init__(settings, shape)
        for name in ("counts", "distribution", "scores"):
            self.register_buffer(name, torch.empty(0))
        self.scale, self.ridge = 1.0, 0.0
        self.bias = nn.Parameter(torch.zeros(shape.labels)) if shape.has_pieces else None

    def start(self) -> Tensor:
        """(L,) b, the logits of a text with no words."""
        return torch.zeros(self.shape.labels) if self.bias is None else BIAS_SPEED * self.bias

    def prepare(self, data: TrainingData) -> None:
        super().prepare(data)
        self.scale = self.settings.scale_for(np.bincount(data.targets).tolist())
        # The less text there is, the less each score can be trusted.
        self.ridge = self.settings.shrinkage_for(self.shape.has_pieces) / len(data.documents.tokens)

    def batch(self, documents: Documents, edits: Edits = NO_EDITS) -> BagBatch:
        """G: for each word of each document, a 1 or its TF-IDF."""
        bag = Bag.of(documents)
        weight = np.ones(len(bag.word), dtype=np.float32)
        if self.settings.weighting == "tfidf":
            weight = bag.tfidf(documents, self.word_weights)
        return bag.batch(weight, (len(documents), self.shape.words))
