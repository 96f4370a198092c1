"""TensorGCN's recipes. They are TextGCN's, with two more kinds of word-word edge."""

from dataclasses import dataclass
from typing import ClassVar

from textgraph_core.features import BUILT_IN_VECTORS
from textgraph_core.recipes.textgcn import TextGCNSettings
from textgraph_core.settings import Group, option

SPEED_PER_LABEL, HIGHEST_SPEED = 0.15, 8.0
GENTLE_SPEED = 0.1  # of the weights between a node's copies, with `gentle_start`


@dataclass(frozen=True, kw_only=True)
class TensorGCNSettings(TextGCNSettings):
    PAPER: ClassVar = {
        **TextGCNSettings.PAPER,
        "meaning_weight": 1.0,
        "vector_length": 0.0,
        "word_speed": 1.0,
        "gentle_start": False,
        "learning_rate": 0.002,
        "epochs": 400,
    }

    learning_rate: float = 0.01
    epsilon: float = 1e-5
    dropout: float = 0.8
    word_dropout: float = 0.35
    width: int = 64
    vectors: str = option(
        "auto",
        Group.MAIN,
        "Which words are alike: auto, minilm, compact, multilingual, corpus, or a GloVe or "
        "word2vec text file.",
        label="Word vectors",
        suggestions=lambda: BUILT_IN_VECTORS,
    )
    vector_length: float = option(
        3.0,
        Group.WORDS,
        "A word's input has its vector, at this length; 0 leaves it one-hot.",
        bounds=(0, 100),
    )
    parses: str = option(
        "auto",
        Group.MAIN,
        "Link words by dependency parses; auto does for English and Chinese, if spaCy's parser "
        "is installed.",
        choices=("auto", "on", "off"),
    )
    similar_words: int = option(
        30, Group.GRAPH, "Each word is linked to this many of like meaning.", bounds=(1, 100)
    )
    meaning_weight: float = option(
        20.0, Group.GRAPH, "Multiplies the edges between words of like meaning.", bounds=(0, 1000)
    )
    word_speed: float = option(
        0.0,
        Group.MODEL,
        "Each word's own row learns this many times faster than the shared weights.",
        bounds=(0, 100),
        automatic=0,
    )
    gentle_start: bool = option(
        True, Group.MODEL, "Start with copies of a node that take the plain mean of the others."
    )

    @property
    def vector_source(self) -> str | None:
        return self.vectors

    def word_speed_for(self, labels: int) -> float:
        """With few labels, words soon memorise their texts, and the vectors learn nothing."""
        return self.word_speed or min(1 + SPEED_PER_LABEL * (labels - 2), HIGHEST_SPEED)
