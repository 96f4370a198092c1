"""The settings of every model that starts from word vectors, and trains on batches of texts."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import ceil
from typing import Any, ClassVar

from textgraph_core.features import BUILT_IN_VECTORS, ENCODERS, NO_ENCODER
from textgraph_core.recipes.training import CHOOSE, PLAIN_TRAINING, GradientSettings
from textgraph_core.settings import Group, being, option

RANDOM_VECTORS = "random"
# However small the dataset, training takes at least this many steps.
MIN_STEPS = 200
# An encoder's features are many and rich: they take smaller steps and heavier dropout, and leave
# less to learn.
WITH_ENCODER = {
    "learning_rate": 0.003,
    "vector_length": 10.0,
    "vector_dropout": 0.6,
    "word_learning_rate": 0.01,
}
ENCODER_EPOCHS, ENCODER_STEPS = 12, 50
# With few labels, words soon memorise their documents; with many, there is more for them to do.
WORD_RATE_PER_LABEL, HIGHEST_WORD_RATE = 0.001, 0.016
PLAIN_BATCH_TRAINING = {
    **PLAIN_TRAINING,
    "vector_dropout": 0.0,
    "batch_size": 32,
    "epochs": 100,
    "patience": 10,
}


def _has_encoder(values: Mapping[str, Any]) -> bool:
    return bool(values["encoder"] != NO_ENCODER)


def _has_vectors(values: Mapping[str, Any]) -> bool:
    return _has_encoder(values) or values["vectors"] != RANDOM_VECTORS


def _has_own_width(values: Mapping[str, Any]) -> bool:
    return bool(values["project"] or not _has_vectors(values))


@dataclass(frozen=True, kw_only=True)
class WordModelSettings(GradientSettings):
    SHORT_TEXT: ClassVar = 3  # a word's vector already tells some of what its pieces would

    learning_rate: float = 0.004
    dropout: float = 0.3
    word_dropout: float = 0.15
    weight_decay: float = 0.15
    encoder: str = option(
        NO_ENCODER,
        Group.MAIN,
        "A pretrained transformer gives the nodes their features, in place of word vectors: "
        "auto, english, multilingual, a model's name on Hugging Face, or a folder.",
        suggestions=lambda: (NO_ENCODER, *ENCODERS),
    )
    tune_layers: int = option(
        0,
        Group.MODEL,
        "First fine-tune this many of the encoder's top layers. It is slow without a GPU.",
        bounds=(0, 48),
        only_if=_has_encoder,
    )
    vectors: str = option(
        "auto",
        Group.MAIN,
        "auto, minilm, compact, multilingual, corpus, random, or a GloVe or word2vec text file.",
        label="Word vectors",
        suggestions=lambda: (*BUILT_IN_VECTORS, RANDOM_VECTORS),
        only_if=being("encoder", NO_ENCODER),
    )
    vector_length: float = option(
        5.0,
        Group.WORDS,
        "Every word vector gets this length. GloVe's, which the papers use, have about 5.",
        bounds=(0.01, 100),
        only_if=_has_vectors,
    )
    project: bool = option(
        True,
        Group.MODEL,
        "Put the word vectors through a linear layer, and not straight into the model.",
        only_if=_has_vectors,
    )
    width: int = option(
        96, Group.MODEL, "Numbers in each node's state.", bounds=(2, 1024), only_if=_has_own_width
    )
    readout: str = option(
        "tfidf",
        Group.MODEL,
        "Sum the nodes by TF-IDF weight and standardise, or take their plain mean or sum.",
        choices=("tfidf", "mean", "sum"),
    )
    batch_size: int = option(
        64, Group.TRAINING, "Documents in each training step.", bounds=(1, 4096)
    )
    word_learning_rate: float = option(
        CHOOSE,
        Group.TRAINING,
        "The step size for each word's own parameters; 0 freezes its vector.",
        bounds=(CHOOSE, 10),
        automatic=CHOOSE,
    )
    vector_dropout: float = option(
        0.35,
        Group.REGULARISATION,
        "The share of each word vector dropped in training.",
        bounds=(0, 0.95),
        only_if=_has_vectors,
    )

    @classmethod
    def recipe_for(cls, values: Mapping[str, Any], paper: bool) -> Mapping[str, Any]:
        if paper or values.get("encoder", NO_ENCODER) == NO_ENCODER:
            return super().recipe_for(values, paper)
        return WITH_ENCODER

    @property
    def encoder_name(self) -> str | None:
        return self.encoder if _has_encoder(vars(self)) else None

    @property
    def vector_source(self) -> str | None:
        return None if self.encoder_name or self.vectors == RANDOM_VECTORS else self.vectors

    def steps_per_epoch(self, documents: int) -> int:
        return ceil(documents / self.batch_size)

    def planned_epochs(self, documents: int) -> int:
        epochs, steps = self.USUAL_EPOCHS, MIN_STEPS
        if self.encoder_name:
            epochs, steps = ENCODER_EPOCHS, ENCODER_STEPS
        return self.epochs or max(epochs, ceil(steps / self.steps_per_epoch(documents)))

    def word_rate(self, labels: int) -> float:
        if self.word_learning_rate < 0:
            return min(WORD_RATE_PER_LABEL * labels, HIGHEST_WORD_RATE)
        return self.word_learning_rate or self.learning_rate
