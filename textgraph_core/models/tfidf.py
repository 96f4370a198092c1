"""The baseline without a graph: TF-IDF and a linear support-vector classifier."""

import warnings
from dataclasses import replace
from functools import partial

import numpy as np
import torch
from scipy import sparse
from torch import Tensor

from textgraph_core.arrays import Floats, Ints, places_in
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
from textgraph_core.recipes.tfidf import (
    MOST_CHARACTERS,
    SVM_CHOICES,
    USUAL_PASSES,
    WORDS_BESIDE_GRAMS,
    SVMChoice,
    TfidfSettings,
)
from textgraph_core.text.character_grams import Grams
from textgraph_core.text.statistics import bigram_keys, unit_within
from textgraph_core.text.vocabulary import Documents

_NO_FEATURES = (None, sparse.csr_array((0, 0)))


class TfidfBaseline(SolvedModel[TfidfSettings, BagBatch]):
    candidates = SVM_CHOICES

    # Features are the N words, then the bigrams, then the character n-grams. Of the last two,
    # those in two training documents or more are kept, by their sorted keys.
    bigram_keys: Tensor  # first word's id · N + second word's id
    bigram_idf: Tensor
    gram_keys: Tensor
    gram_idf: Tensor
    weight: Tensor  # (features, L)
    bias: Tensor  # (L,)

    def __init__(self, settings: TfidfSettings, shape: Shape) -> None:
        super().__init__(settings, shape)
        for kind, stored in (("bigram", True), ("gram", settings.pieces != "off")):
            self.register_buffer(f"{kind}_keys", torch.zeros(0, dtype=torch.int64), stored)
            self.register_buffer(f"{kind}_idf", torch.zeros(0), stored)
        for name in ("weight", "bias"):
            self.register_buffer(name, torch.zeros(0))

    def prepare(self, data: TrainingData) -> None:
        super().prepare(data)
        documents = data.documents
        offered = (
            documents.spelling is not None and sum(map(len, documents.texts)) <= MOST_CHARACTERS
        )
        self.candidates = [one for one in self.candidates if offered or not one.characters]
        self._training_features: tuple[object, sparse.csr_array] = _NO_FEATURES

    def solve(self, data: TrainingData, candidate: SVMChoice) -> None:
        documents, kind = data.documents, (candidate.bigrams, candidate.characters)
        if self._training_features[0] != kind:  # candidates that differ only in C share them
            bigrams = self._bigrams(documents).key if candidate.bigrams else np.arange(0)
            grams = Grams.of(documents).key if candidate.characters else np.arange(0)
            self.bigram_keys, self.bigram_idf = _common(bigrams, len(documents))
            self.gram_keys, self.gram_idf = _common(grams, len(documents))
            bag, weight = self._features(documents)
            self._training_features = (kind, bag.matrix(weight, self._matrix_shape(documents)))
        passes, features = self.settings.epochs or USUAL_PASSES, self._training_features[1]
        solved = svm_logit_weights(features, data.targets, candidate.strength, passes)
        self.weight, self.bias = map(float_tensor, solved)
        if candidate is self.candidates[-1]:
            self._training_features = _NO_FEATURES

    def batch(self, documents: Documents, edits: Edits = NO_EDITS) -> BagBatch:
        bag, weight = self._features(documents)
        return bag.batch(weight, self._matrix_shape(documents))

    def forward(self, batch: BagBatch) -> Output:
        # x is the document's row of TF-IDF.
        step(LOGITS, "logits = xW + b")
        return Output(keep(batch @ self.weight + self.bias))

    def _matrix_shape(self, documents: Documents) -> tuple[int, int]:
        return len(documents), self.shape.words + len(self.bigram_keys) + len(self.gram_keys)

    def _features(self, documents: Documents) -> tuple[Bag, Floats]:
        """Entries and their TF-IDF. A bigram makes two half entries, one for each word."""
        words = Bag.of(replace(documents, spelling=None))
        pairs, found = _known(self._bigrams(documents), self.bigram_keys)
        weigh, idf = partial(self.word_weights.unscaled, documents), self.bigram_idf.numpy()[found]
        ends = (pairs.token, pairs.token + 1)
        of_pairs: Floats = np.mean([weigh(token, pairs.counts, idf) for token in ends], axis=0)
        weight = unit_within(
            np.r_[weigh(words.token, words.counts), of_pairs], np.r_[words.document, pairs.document]
        )
        of_words, of_pairs = np.split(weight, [len(words.word)])
        parts = [(words.token, words.column, words.counts, of_words)]
        parts += [(token, self.shape.words + found, pairs.counts, of_pairs / 2) for token in ends]
        if len(self.gram_keys):
            grams, found = _known(Grams.of(documents), self.gram_keys)
            tfidf = (1 + np.log(grams.counts)) * self.gram_idf.numpy()[found]
            parts = [(*part[:3], WORDS_BESIDE_GRAMS * part[3]) for part in parts]
            column = self.shape.words + len(self.bigram_keys) + found
            parts.append((grams.token, column, grams.counts, unit_within(tfidf, grams.document)))
        token, column, counts, weight = map(np.concatenate, zip(*parts, strict=True))
        bag = Bag(documents.tokens[token], documents.token_document[token], column, counts, token)
        return bag, weight

    def _bigrams(self, documents: Documents) -> Grams:
        """Each document's distinct pairs of known words."""
        position, keys = bigram_keys(documents, self.shape.words)
        pairs = self.shape.words**2
        in_document = documents.token_document[position] * pairs + keys
        distinct, first, counts = np.unique(in_document, return_index=True, return_counts=True)
        return Grams(distinct // pairs, distinct % pairs, counts, position[first])


def _common(keys: Ints, documents: int) -> tuple[Tensor, Tensor]:
    """The keys that occur twice or more, sorted, and their IDF."""
    keys, frequency = np.unique(keys, return_counts=True)
    idf = 1 + np.log((1 + documents) / (1 + frequency))
    return torch.from_numpy(keys[frequency >= 2]), float_tensor(idf[frequency >= 2])


def _known(grams: Grams, table: Tensor) -> tuple[Grams, Ints]:
    """Those whose key is in `table`, and their places there."""
    known, found = places_in(table.numpy(), grams.key)
    return grams.select(known), found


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
