"""Documents as bags of weighted words."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from torch import Tensor

from textgraph_core.arrays import Floats, Ints
from textgraph_core.builders.graph import word_nodes
from textgraph_core.features.word_weights import WordWeights
from textgraph_core.models.base import Batch
from textgraph_core.models.ops.sparse import SparseMatrix
from textgraph_core.models.ops.spelling import Spelling
from textgraph_core.text.statistics import unit_within
from textgraph_core.text.vocabulary import Documents


@dataclass(frozen=True, kw_only=True)
class BagBatch(Batch):
    """A document-by-feature matrix, with one node for each of its `entries`.

    With pieces it is the product of `entries` and `spelling`, and a node is still a whole word.
    """

    entries: SparseMatrix
    spelling: Spelling | None = None

    def __matmul__(self, features: Tensor) -> Tensor:
        columns = self.spelling @ features if self.spelling else features
        return self.entries.scaled(self.node_mask) @ columns


@dataclass(frozen=True)
class Bag:
    """The distinct words of each document that are known, themselves or by a piece."""

    word: Ints  # (n,) places in the documents' `words`
    document: Ints  # (n,)
    column: Ints  # (n,) places in the vocabulary, or the rows of `spelling` if there is one
    counts: Ints  # (n,)
    token: Ints  # (n,) where the word first stands
    spelling: sparse.csr_array | None = None  # (U, N)

    @staticmethod
    def of(documents: Documents) -> "Bag":
        words = word_nodes(documents)
        known = documents.is_readable[words.word]
        word, document, counts, token = (
            part[known] for part in (words.word, words.document, words.counts, words.position)
        )
        if documents.spelling is None:
            return Bag(word, document, documents.word_ids[word], counts, token)
        distinct, column = np.unique(word, return_inverse=True)
        return Bag(word, document, column, counts, token, documents.spelling[distinct])

    def tfidf(self, documents: Documents, weights: WordWeights) -> Floats:
        """(n,) at length 1 in each document, as if no two of its words shared a piece."""
        weight = weights.unscaled(documents, self.token, self.counts)
        if self.spelling is None:
            return unit_within(weight, self.document)
        length = np.sqrt(self.spelling.power(2).sum(axis=1))[self.column]
        return unit_within(weight * length, self.document) / length

    def matrix(self, weight: Floats, shape: tuple[int, int]) -> sparse.csr_array:
        """What `batch` gives, multiplied out."""
        width = shape[1] if self.spelling is None else self.spelling.shape[0]
        entries = sparse.csr_array((weight, (self.document, self.column)), (shape[0], width))
        return entries if self.spelling is None else entries @ self.spelling

    def batch(
        self, weight: Floats, shape: tuple[int, int], scale: Floats | None = None
    ) -> BagBatch:
        """`scale` multiplies each feature's column."""
        spelling, width = None, shape[1]
        if self.spelling is not None:
            scaled = self.spelling if scale is None else self.spelling * scale
            spelling, width = Spelling.of(scaled), self.spelling.shape[0]
        elif scale is not None:
            weight = weight * scale[self.column]
        return BagBatch(
            size=shape[0],
            node_word=self.word,
            node_document=self.document,
            receiver=np.arange(0),
            sender=np.arange(0),
            entries=SparseMatrix.of(self.document, self.column, (shape[0], width), weight),
            spelling=spelling,
        )
