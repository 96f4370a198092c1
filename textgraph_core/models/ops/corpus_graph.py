"""Products with the Â of one graph over N words and M documents, and of B texts that are folded in.

A text is folded in as one more document node, which reads from the words and changes none of them.
Training texts are classified in the same way as any other.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import torch
from scipy import sparse
from torch import Tensor, nn

from textgraph_core.arrays import Floats
from textgraph_core.builders.corpus_graph import normalised_adjacency
from textgraph_core.features.word_weights import WordWeights
from textgraph_core.models.ops.bags import Bag, BagBatch
from textgraph_core.models.ops.linear import random_matrix
from textgraph_core.models.ops.sparse import SparseMatrix, float_tensor
from textgraph_core.models.stored_state import TrainingOnly
from textgraph_core.recipes.textgcn import TextGCNSettings
from textgraph_core.text.vocabulary import Documents


@dataclass(frozen=True, kw_only=True)
class FoldedIn(BagBatch):
    """B texts. `entries` holds their rows of Â."""

    tfidf: BagBatch  # (B, N) at length 1
    loop: Tensor  # (B, 1) Â's entry from each text to itself


@dataclass(frozen=True)
class NodeRows:
    """A matrix with a row for each node. A part that nothing will read is left out."""

    words: Tensor  # (N, d)
    texts: Tensor | None  # (B, d); None stands for zeros
    documents: Tensor | None = None  # (M, d)

    def map(self, function: Callable[[Tensor], Tensor]) -> "NodeRows":
        return NodeRows(function(self.words), None if self.texts is None else function(self.texts))


def thinned(pmi: sparse.csr_array, settings: TextGCNSettings) -> sparse.csr_array:
    """The edges above `min_pmi`, times `pmi_weight`. The papers' recipes change nothing here."""
    pmi.data *= settings.pmi_weight * (pmi.data > settings.min_pmi)
    pmi.eliminate_zeros()
    return pmi


class CorpusGraph(nn.Module):
    """Â, and the first layer's weights W₀, whose shape goes by the graph's."""

    word_degree: Tensor  # (N,)
    word_hidden: Tensor  # (N, d) the words after the first layer, stored for prediction

    def __init__(self, settings: TextGCNSettings, words: int) -> None:
        super().__init__()
        self.settings = settings
        self.of_words = nn.Parameter(random_matrix(words, settings.width, settings.start_scale))
        self.of_documents = TrainingOnly(torch.empty(0))  # (M, d), if they are one-hot
        self.register_buffer("word_degree", torch.ones(words))
        self.register_buffer("word_hidden", torch.zeros(words, settings.width))
        self.word_rows: SparseMatrix | None = None  # (N, N + M) the words' rows of Â
        self.document_tfidf: SparseMatrix | None = None  # (M, N), if that is their input
        self.residual = float(settings.residual)

    def build(
        self, word_word: sparse.csr_array, documents: Documents, weights: WordWeights
    ) -> None:
        settings, words = self.settings, len(self.word_degree)
        bag = Bag.of(documents)
        tfidf, edges = (
            bag.matrix(values, (len(documents), words))
            for values in self._document_edges(bag, documents, weights)
        )
        adjacency, degrees = normalised_adjacency(word_word, edges)
        self.word_degree = float_tensor(degrees[:words])
        self.word_rows = SparseMatrix.from_scipy(adjacency[:words])
        if settings.document_input == "words":
            self.document_tfidf = SparseMatrix.from_scipy(tfidf)
        else:
            self.of_documents = TrainingOnly(
                random_matrix(len(documents), settings.width, settings.start_scale)
            )

    def fold_in(self, documents: Documents, weights: WordWeights) -> FoldedIn:
        bag, word_degree = Bag.of(documents), self.word_degree.cpu().numpy()
        tfidf, edges = self._document_edges(bag, documents, weights)
        shape = (len(documents), len(word_degree))
        degree = 1 + bag.matrix(edges, shape).sum(axis=1)
        batch = bag.batch(edges / np.sqrt(degree[bag.document]), shape, word_degree**-0.5)
        return FoldedIn(
            **vars(batch), tfidf=bag.batch(tfidf, shape), loop=float_tensor(1 / degree)[:, None]
        )

    def inputs(self, texts: FoldedIn | None = None) -> NodeRows:
        """XW₀. A text that is folded in has no one-hot row, so there its own row is zero."""
        words = self.word_inputs(is_settled=texts is not None and not self.training)
        own = None
        if texts and self.settings.document_input == "words":
            own = replace(texts.tfidf, node_mask=texts.node_mask) @ words
        if texts and not self.training:
            return NodeRows(words, own)
        documents = self.document_tfidf @ words if self.document_tfidf else self.of_documents
        return NodeRows(words, own, documents)

    def word_inputs(self, is_settled: bool) -> Tensor:
        """(N, d) the words' rows of XW₀."""
        # The paper has no scale: there, rare words learn fastest.
        scale = (self.word_degree / self.word_degree.mean()) ** self.settings.degree_power
        return scale[:, None] * self.of_words

    def convolve(self, texts: FoldedIn, X: NodeRows) -> NodeRows:
        """ÂX for the first layer. Outside training, the words' rows are the stored ones."""
        words = self.word_hidden if X.documents is None else self.into_words(X)
        return NodeRows(words, self.into_texts(texts, X))

    def into_words(self, X: NodeRows) -> Tensor:
        """(N, d) the words' rows of ÂX."""
        assert self.word_rows
        assert X.documents is not None
        return self.word_rows @ torch.cat([X.words, X.documents]) + self.residual * X.words

    def into_texts(self, texts: FoldedIn, X: NodeRows) -> Tensor:
        """(B, d) the texts' rows of ÂX."""
        heard = texts @ X.words
        return heard if X.texts is None else heard + (texts.loop + self.residual) * X.texts

    def _document_edges(
        self, bag: Bag, documents: Documents, weights: WordWeights
    ) -> tuple[Floats, Floats]:
        """For each word of each document: its TF-IDF at length 1, and its edge's weight in A."""
        tfidf = bag.tfidf(documents, weights)
        if self.settings.document_weight:
            return tfidf, self.settings.document_weight * tfidf
        return tfidf, bag.counts * (documents.idf[bag.word] - 1)  # ours is 1 + ln(M / documents)
