"""The baseline without a graph: TF-IDF and a linear support-vector classifier."""

import warnings
from dataclasses import replace
from functools import partial

import numpy as np
import torch
from scipy import sparse
from torch import Tensor

from textgraph_core.arrays import Floats, Ints
from textgraph_core.models.base import (
    NO_EDITS,
    Edits,
    Output,
    Shape,
    SolvedModel,
    TrainingData,
)
from textgraph_core.models.ops.bags import Bag, BagBatch
from textgraph_core.models.ops.sparse import float_tensor
from textgraph_core.models.steps import LOGITS, keep, step
from textgraph_core.recipes.tfidf import SVM_CHOICES, USUAL_PASSES, SVMChoice, TfidfSettings
from textgraph_core.text.vocabulary import UNKNOWN, Documents


class TfidfBaseline(SolvedModel[TfidfSettings, BagBatch]):
    # Features are the N words and pieces, then the bigrams in two training documents or more.
    bigram_keys: Tensor  # sorted; first word's id · N + second word's id
    bigram_idf: Tensor
    weight: Tensor  # (features, L)
    bias: Tensor  # (L,)
    reads_pieces: Tensor

    def __init__(self, settings: TfidfSettings, shape: Shape) -> None:
        super().__init__(settings, shape)
        self.register_buffer("bigram_keys", torch.zeros(0, dtype=torch.int64))
        for name in ("bigram_idf", "weight", "bias"):
            self.register_buffer(name, torch.zeros(0))
        # 1 or 0, as validation chose. Only a run that was offered pieces stores it.
        self.register_buffer("reads_pieces", torch.ones(()), persistent=settings.pieces != "off")

    def prepare(self, data: TrainingData) -> None:
        super().prepare(data)
        has_pieces = data.documents.spelling is not None
        self.candidates = [choice for choice in SVM_CHOICES if has_pieces or not choice.pieces]

    def solve(self, data: TrainingData, candidate: SVMChoice) -> None:
        self.reads_pieces = torch.tensor(float(candidate.pieces))
        _, keys, _, _ = self._bigrams(data.documents)
        keys, frequency = np.unique(keys, return_counts=True)
        kept = (frequency >= 2) & candidate.bigrams
        self.bigram_keys = torch.from_numpy(keys[kept])
        self.bigram_idf = float_tensor(
            1 + np.log((1 + len(data.documents)) / (1 + frequency[kept]))
        )

        bag, weight = self._features(data.documents)
        features = bag.matrix(weight, self._matrix_shape(data.documents))
        passes = self.settings.epochs or USUAL_PASSES
        solved = svm_logit_weights(features, data.targets, candidate.strength, passes)
        self.weight, self.bias = map(float_tensor, solved)

    def batch(self, documents: Documents, edits: Edits = NO_EDITS) -> BagBatch:
        bag, weight = self._features(documents)
        return bag.batch(weight, self._matrix_shape(documents))

    def forward(self, batch: BagBatch) -> Output:
        # x is the document's row of TF-IDF.
        step(LOGITS, "logits = xW + b")
        return Output(keep(batch @ self.weight + self.bias))

    def _matrix_shape(self, documents: Documents) -> tuple[int, int]:
        return len(documents), self.shape.words + len(self.bigram_keys)

    def _features(self, documents: Documents) -> tuple[Bag, Floats]:
        """Entries and their TF-IDF. A bigram makes two half entries, one for each word."""
        words = Bag.of(documents if self.reads_pieces else replace(documents, spelling=None))
        document, keys, counts, token = self._bigrams(documents)
        table = self.bigram_keys.numpy()
        found = np.searchsorted(table, keys)
        known = np.r_[table, -1][found] == keys
        document, found, counts, token = (part[known] for part in (document, found, counts, token))
        weigh, idf = partial(self.word_weights.unscaled, documents), self.bigram_idf.numpy()[found]
        first, spelling = self.shape.words, words.spelling
        if spelling is not None:  # in which a bigram stands for itself
            first, bigrams = spelling.shape[0], sparse.eye_array(len(table), dtype=np.float32)
            spelling = sparse.block_diag([spelling, bigrams], format="csr")

        def with_bigrams(*tokens: Ints) -> Bag:
            at, times = np.concatenate([words.token, *tokens]), len(tokens)
            return Bag(
                documents.tokens[at],
                np.r_[words.document, np.tile(document, times)],
                np.r_[words.column, np.tile(first + found, times)],
                np.r_[words.counts, np.tile(counts, times)],
                at,
                spelling,
            )

        of_bigrams = (weigh(token, counts, idf) + weigh(token + 1, counts, idf)) / 2
        weight = with_bigrams(token).unit(np.r_[weigh(words.token, words.counts), of_bigrams])
        word_weight, bigram_weight = np.split(weight, [len(words.word)])
        return with_bigrams(token, token + 1), np.r_[word_weight, np.tile(bigram_weight / 2, 2)]

    def _bigrams(self, documents: Documents) -> tuple[Ints, Ints, Ints, Ints]:
        """(document, key, count, first token) of each document's distinct pairs of known words."""
        ids, document = documents.word_ids[documents.tokens], documents.token_document
        position = np.flatnonzero(
            (document[:-1] == document[1:]) & (ids[:-1] != UNKNOWN) & (ids[1:] != UNKNOWN)
        )
        pairs = self.shape.words**2
        in_document = (
            document[position] * pairs + ids[position] * self.shape.words + ids[position + 1]
        )
        distinct, first, counts = np.unique(in_document, return_index=True, return_counts=True)
        return distinct // pairs, distinct % pairs, counts, position[first]


def svm_logit_weights(
    features: sparse.csr_array, targets: Ints, strength: float, passes: int = USUAL_PASSES
) -> tuple[Floats, Floats]:
    """(features, labels) weights and (labels,) biases, for the labels in `targets`."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.svm import LinearSVC

    narrow = (features.data, features.indices.astype(np.int32), features.indptr.astype(np.int32))
    svm = LinearSVC(C=strength, dual=True, tol=0.01, max_iter=passes, random_state=0)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        svm.fit(sparse.csr_array(narrow, features.shape), targets)
    # Margins are about ±1. These scales turn them into roughly honest logits.
    if len(svm.classes_) == 2:  # one margin stands for both labels
        return 1.5 * np.vstack([-svm.coef_, svm.coef_]).T, 1.5 * np.r_[
            -svm.intercept_, svm.intercept_
        ]
    return 5 * svm.coef_.T, 5 * svm.intercept_
