"""Documents as bags of weighted words."""

from dataclasses import dataclass

import numpy as np
from torch import Tensor

from textgraph_core.arrays import Floats, Ints
from textgraph_core.builders.graph import word_nodes
from textgraph_core.features.word_weights import WordWeights
from textgraph_core.models.base import Batch
from textgraph_core.models.ops.sparse import SparseMatrix
from textgraph_core.text.statistics import unit_within
from textgraph_core.text.vocabulary import UNKNOWN, Documents


@dataclass(frozen=True, kw_only=True)
class BagBatch(Batch):
    """Each node is one entry of a document-by-feature matrix."""

    entries: SparseMatrix

    def __matmul__(self, features: Tensor) -> Tensor:
        return self.entries.scaled(self.node_mask) @ features


@dataclass(frozen=True)
class Bag:
    """The distinct known words of each document."""

    word: Ints  # (n,) places in the documents' `words`
    document: Ints  # (n,)
    feature: Ints  # (n,) places in the vocabulary
    counts: Ints  # (n,)
    token: Ints  # (n,) where the word first stands

    @staticmethod
    def of(documents: Documents) -> "Bag":
        words = word_nodes(documents)
        ids = documents.word_ids[words.word]
        known = ids != UNKNOWN
        columns = (words.word, words.document, ids, words.counts, words.position)
        return Bag(*(column[known] for column in columns))

    def tfidf(self, documents: Documents, weights: WordWeights) -> Floats:
        """(n,) at length 1 in each document."""
        return unit_within(weights.unscaled(documents, self.token, self.counts), self.document)

    def batch(self, weight: Floats, shape: tuple[int, int]) -> BagBatch:
        return BagBatch(
            size=shape[0],
            node_word=self.word,
            node_document=self.document,
            receiver=np.arange(0),
            sender=np.arange(0),
            entries=SparseMatrix.of(self.document, self.feature, shape, weight),
        )
