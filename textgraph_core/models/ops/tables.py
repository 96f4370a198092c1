"""Per-word parameters, of which a batch reads and updates only its own rows."""

from dataclasses import dataclass, replace

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from textgraph_core.builders.graph import Nodes
from textgraph_core.models.ops.dense import Dense
from textgraph_core.models.ops.dropout import dropout
from textgraph_core.models.ops.elementwise import lowered, raised
from textgraph_core.models.ops.moving import SharedRows
from textgraph_core.models.ops.sparse import SparseMatrix, float_tensor, index_tensor
from textgraph_core.models.ops.spelling import Spelling
from textgraph_core.recipes.word_models import WordModelSettings
from textgraph_core.text.vocabulary import UNKNOWN, Documents

RANDOM_DEVIATION = 0.1  # of the numbers in a word's row, where there are no word vectors
SAMPLED_TOKENS = 20_000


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

    They are its distinct words, known ones first. With an encoder, they are its nodes.
    """

    known_ids: Tensor  # places in the vocabulary of the distinct known words
    unknown: int  # how many other distinct words there are
    spelling: Spelling | None  # of the distinct words, if the vocabulary has pieces
    fixed: SharedRows  # the vector of each word, at length 1, or of each token
    to_nodes: SparseMatrix  # (n, U) copies each input's row to its nodes
    # With an encoder:
    token_means: SparseMatrix | None = None  # (n, T) a node takes the mean of its tokens' vectors
    word_of_input: Tensor | None = None  # (n,) places among the distinct words

    @staticmethod
    def of(documents: Documents, nodes: Nodes) -> "BatchWords":
        is_unknown = documents.word_ids[nodes.word] == UNKNOWN
        distinct, of_node = np.unique(
            nodes.word + len(documents.words) * is_unknown, return_inverse=True
        )
        places = distinct % max(len(documents.words), 1)
        ids, every_node = documents.word_ids[places], np.arange(len(nodes))
        words = BatchWords(
            torch.from_numpy(ids[ids != UNKNOWN]),
            int((ids == UNKNOWN).sum()),
            None if documents.spelling is None else Spelling.of(documents.spelling[places]),
            SharedRows(float_tensor(documents.vectors), index_tensor(places)),
            SparseMatrix.of(every_node, of_node, (len(nodes), len(places))),
        )
        if not (encoded := documents.token_vectors):
            return words
        tokens = documents.source_token
        shares = encoded.scales[tokens] / nodes.counts[nodes.of_token]
        return replace(
            words,
            fixed=SharedRows(torch.from_numpy(encoded.table), index_tensor(tokens)),
            to_nodes=SparseMatrix.of(every_node, every_node, (len(nodes), len(nodes))),
            token_means=SparseMatrix.of(
                nodes.of_token, np.arange(len(tokens)), (len(nodes), len(tokens)), shares
            ),
            word_of_input=index_tensor(of_node),
        )

    def vectors(self) -> Tensor:
        """(U, D)"""
        rows = self.fixed.read()
        return self.token_means @ rows.float() if self.token_means else rows

    def read(self, table: RowTable) -> Tensor:
        """(U, width) each input's row of `table`; zeros for unknown words."""
        return self._for_inputs(F.pad(table(self.known_ids), (0, 0, 0, self.unknown)))

    def spell(self, table: RowTable) -> Tensor:
        """(U, width) like `read`, with the rows of each word's pieces added."""
        if not self.spelling:
            return self.read(table)
        return self._for_inputs(self.spelling.weights @ table(self.spelling.entries))

    def _for_inputs(self, rows: Tensor) -> Tensor:
        return rows if self.word_of_input is None else rows.index_select(0, self.word_of_input)


class WordInput(nn.Module):
    """A word's starting state: its fixed vector, perhaps projected, plus a trained row of its own.

    The sum trains as an embedding table initialised from the vectors would. Unlike such a table,
    it also has a state for a word that training never saw. The word's pieces add their rows too.
    """

    # An encoder's features are standardised, by the training tokens' mean and deviation.
    centre: Tensor
    deviation: Tensor

    def __init__(self, settings: WordModelSettings, words: int, vector_width: int) -> None:
        super().__init__()
        self.settings = settings
        self.width = settings.width if settings.applies("width") else vector_width
        self.project: nn.Module | None = None
        if settings.applies("project"):
            self.project = Dense(vector_width, self.width) if settings.project else nn.Identity()
        is_frozen = self.project is not None and settings.word_learning_rate == 0
        self.own = None if is_frozen else RowTable(words, self.width)
        if self.own and self.project is None:
            nn.init.normal_(self.own.weight, std=RANDOM_DEVIATION)
        if settings.encoder_name:
            self.register_buffer("centre", torch.zeros(vector_width))
            self.register_buffer("deviation", torch.ones(vector_width))

    def fit(self, documents: Documents) -> None:
        if encoded := documents.token_vectors:
            some = documents.source_token[:: 1 + len(documents.tokens) // SAMPLED_TOKENS]
            rows = float_tensor(encoded.table[some] * encoded.scales[some, None])
            self.centre, self.deviation = rows.mean(dim=0), rows.std(dim=0, correction=0) + 1e-4

    def forward(self, words: BatchWords) -> Tensor:
        """(U, width)"""
        if self.project is None:
            assert self.own
            return words.spell(self.own)
        vectors = words.vectors()
        if self.settings.encoder_name:
            vectors = vectors.sub_(self.centre).div_(self.deviation * len(self.centre) ** 0.5)
        vectors = lowered(vectors).mul_(self.settings.vector_length)
        x = raised(self.project(dropout(vectors, self.settings.vector_dropout, self.training)))
        return x + words.spell(self.own) if self.own else x


class WordGate(RowTable):
    """One trainable number between 0 and 1 for each word: the sigmoid of `start` plus its row."""

    def __init__(self, words: int, start: float) -> None:
        super().__init__(words, 1)
        self.start = start

    def of_nodes(self, words: BatchWords) -> Tensor:
        """(n, 1)"""
        return words.to_nodes @ torch.sigmoid(words.read(self) + self.start)
