"""PDGCN's recipes."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil, log
from typing import ClassVar

from textgraph_core.builders.settings import EDGE_CONTROLS
from textgraph_core.features import BUILT_IN_VECTORS
from textgraph_core.recipes.training import PLAIN_TRAINING, GradientSettings, start_scale_option
from textgraph_core.settings import Group, being, option

SCALE_PER_LABEL, HIGHEST_SCALE = 0.6, 20
PIECE_SHRINKAGE = 4
BIAS_SPEED = 10  # training has few steps, in which a bias must be able to reach 1 or 2


@dataclass(frozen=True, kw_only=True)
class PDGCNSettings(GradientSettings):
    PAPER: ClassVar = {
        **PLAIN_TRAINING,
        "weighting": "binary",
        "smoothing": 0.0,
        "unknown_words": True,
        "score_scale": 1.0,
        "shrinkage": 0.0,
        "start_scale": 0.0,
        "label_start": 1.0,
        "label_dropout": True,
        "batches": 1,
        "learning_rate": 0.01,
        "epochs": 300,
        "patience": 60,
    }
    USUAL_EPOCHS: ClassVar = 12
    BEARS_BFLOAT16: ClassVar = True

    learning_rate: float = 0.007
    epsilon: float = 5e-4
    label_smoothing: float = 0.0
    dropout: float = 0.3
    d: int = option(
        10, Group.MAIN, "Numbers per label in each node's output.", label="d", bounds=(1, 64)
    )
    orthogonality: float = option(
        1.0,
        Group.MAIN,
        "λ, the weight of the loss that keeps labels apart.",
        label="λ (orthogonality)",
        bounds=(0, 100),
    )
    edges: str = option(
        "real", Group.GRAPH, "Ablations of the graph.", choices=(*EDGE_CONTROLS, "cooccurrence")
    )
    smoothing: float = option(
        1.0, Group.GRAPH, "Imagined documents added to each word's counts.", bounds=(0, 1000)
    )
    unknown_words: bool = option(
        False, Group.GRAPH, "Estimate unseen words' labels from unlabelled text (eq. 7)."
    )
    weighting: str = option("tfidf", Group.WORDS, "The entries of G.", choices=("tfidf", "binary"))
    inputs: str = option(
        "one-hot", Group.WORDS, "What each word node starts as.", choices=("one-hot", "vectors")
    )
    vectors: str = option(
        "auto",
        Group.WORDS,
        "auto, minilm, compact, multilingual, corpus, or a GloVe or word2vec text file.",
        label="Word vectors",
        suggestions=lambda: BUILT_IN_VECTORS,
        only_if=being("inputs", "vectors"),
    )
    width: int = option(200, Group.MODEL, "Numbers in each node's hidden state.", bounds=(2, 1024))
    score_scale: float = option(
        0.0, Group.MODEL, "Multiplies every word's scores.", bounds=(0, 1000), automatic=0
    )
    # Words start near zero and labels do not, so at first a word is what the graph says about it.
    start_scale: float = start_scale_option(0.001)
    label_start: float = option(
        100.0, Group.MODEL, "Labels start this many times larger than words.", bounds=(0, 10_000)
    )
    # Every step convolves the whole graph, so the number of steps is fixed, not their size.
    batches: int = option(10, Group.TRAINING, "Training steps in each epoch.", bounds=(1, 1000))
    shrinkage: float = option(
        0.7,
        Group.REGULARISATION,
        "The weight of a penalty on the squared scores, which keeps rare words from memorising.",
        bounds=(0, 1000),
    )
    label_dropout: bool = option(
        False,
        Group.REGULARISATION,
        "Dropout reaches the labels too, and shakes all scores at once.",
    )

    @property
    def vector_source(self) -> str | None:
        return self.vectors if self.applies("vectors") else None

    @property
    def reads_unlabelled(self) -> bool:
        return self.unknown_words

    def steps_per_epoch(self, documents: int) -> int:
        return ceil(documents / ceil(documents / self.batches))

    def shrinkage_for(self, has_pieces: bool) -> float:
        """Pieces give a rare word several more scores to memorise with."""
        return self.shrinkage * (PIECE_SHRINKAGE if has_pieces else 1)

    def scale_for(self, label_sizes: Sequence[int]) -> float:
        """With H_Y held at length 1, unscaled scores take many steps to grow large enough.

        Few labels need little, and then the graph learns before single words can memorise. But a
        rare label's words must be able to outweigh the odds against it, which every common word
        carries.
        """
        odds = log(max(label_sizes) / min(label_sizes))
        return self.score_scale or min(max(SCALE_PER_LABEL * len(label_sizes), odds), HIGHEST_SCALE)
