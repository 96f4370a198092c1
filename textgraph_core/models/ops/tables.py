"""Per-word parameters, of which a batch reads and updates only its own rows."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from textgraph_core.builders.graph import Nodes
from textgraph_core.models.ops.elementwise import dropout
from textgraph_core.models.ops.sparse import SparseMatrix, float_tensor, index_tensor
from textgraph_core.recipes.document_graphs import RANDOM_VECTORS, GraphModelSettings
from textgraph_core.text.vocabulary import UNKNOWN, Documents

RANDOM_DEVIATION = 0.1  # of the numbers in a word's row, where there are no word vectors


class RowTable(nn.Module):
    """A trainable table with sparse gradients. It starts at zero."""

    def __init__(self, rows: int, width: int) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.zeros(rows, width))

    def forward(self, rows: Tensor) -> Tensor:
        """`rows` must be distinct: the optimiser relies on it."""
        return F.embedding(rows, self.weight, sparse=True)


@dataclass(frozen=True)
class BatchWords:
    """The U distinct inputs of a batch. Work that is done here is done once for each.

    They are its distinct words, known ones first. Where every token has a vector of its own, they
    are its nodes.
    """

    known_ids: Tensor  # places in the vocabulary of the distinct known words
    unknown: int  # how many other distinct words there are
    word_of_input: Tensor | None  # (U,) places among the distinct words, if inputs are nodes
    places: Tensor  # (U,) rows of `all_vectors`
    all_vectors: Tensor  # (W, D) at length 1, shared by all batches
    to_nodes: SparseMatrix  # (n, U) copies each input's row to its nodes

    @staticmethod
    def of(documents: Documents, nodes: Nodes) -> "BatchWords":
        is_unknown = documents.word_ids[nodes.word] == UNKNOWN
        distinct, of_node = np.unique(
            nodes.word + len(documents.words) * is_unknown, return_inverse=True
        )
        places = distinct % max(len(documents.words), 1)
        ids = documents.word_ids[places]
        vectors, word_of_input, every_node = documents.vectors, None, np.arange(len(nodes))
        if documents.token_vectors is not None:  # a node takes the mean of its tokens'
            vectors = np.zeros((len(nodes), documents.token_vectors.shape[1]), np.float32)
            np.add.at(vectors, nodes.of_token, documents.token_vectors[documents.source_token])
            vectors /= nodes.counts[:, None]
            word_of_input, places, of_node = index_tensor(of_node), every_node, every_node
        return BatchWords(
            torch.from_numpy(ids[ids != UNKNOWN]),
            int((ids == UNKNOWN).sum()),
            word_of_input,
            index_tensor(places),
            float_tensor(vectors),
            SparseMatrix.of(every_node, of_node, (len(nodes), len(places))),
        )

    def read(self, table: RowTable) -> Tensor:
        """(U, width) each input's row of `table`; zeros for unknown words."""
        rows = F.pad(table(self.known_ids), (0, 0, 0, self.unknown))
        return rows if self.word_of_input is None else rows.index_select(0, self.word_of_input)


class WordInput(nn.Module):
    """A word's starting state: its fixed vector, perhaps projected, plus a trained row of its own.

    The sum trains as an embedding table initialised from the vectors would. Unlike such a table,
    it also has a state for a word that training never saw.
    """

    def __init__(self, settings: GraphModelSettings, words: int, vector_width: int) -> None:
        super().__init__()
        self.settings = settings
        self.width = settings.width if settings.applies("width") else vector_width
        self.project: nn.Module | None = None
        if settings.vectors != RANDOM_VECTORS:
            self.project = (
                nn.Linear(vector_width, self.width) if settings.project else nn.Identity()
            )
        is_frozen = self.project is not None and settings.word_learning_rate == 0
        self.own = None if is_frozen else RowTable(words, self.width)
        if self.own and self.project is None:
            nn.init.normal_(self.own.weight, std=RANDOM_DEVIATION)

    def forward(self, words: BatchWords) -> Tensor:
        """(U, width)"""
        if self.project is None:
            assert self.own
            return words.read(self.own)
        vectors = words.all_vectors.index_select(0, words.places).mul_(self.settings.vector_length)
        x: Tensor = self.project(dropout(vectors, self.settings.vector_dropout, self.training))
        return x + words.read(self.own) if self.own else x


class WordGate(RowTable):
    """One trainable number between 0 and 1 for each word: the sigmoid of `start` plus its row."""

    def __init__(self, words: int, start: float) -> None:
        super().__init__(words, 1)
        self.start = start

    def of_nodes(self, words: BatchWords) -> Tensor:
        """(n, 1)"""
        return words.to_nodes @ torch.sigmoid(words.read(self) + self.start)
