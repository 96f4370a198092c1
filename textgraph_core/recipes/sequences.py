"""The recipes of the models that read a text as a sequence, with no graph."""

from dataclasses import dataclass
from typing import ClassVar

from textgraph_core.recipes.word_models import PLAIN_BATCH_TRAINING, WordModelSettings
from textgraph_core.settings import Group, option

# The sources' optimisers differ. Every recipe here has Adam, and theirs its usual step size.
PLAIN_SEQUENCE_TRAINING = {
    **PLAIN_BATCH_TRAINING,
    "learning_rate": 0.001,
    "word_learning_rate": 0.001,
    "epochs": 30,
    "patience": 5,
}
FILTER_WIDTHS = 3
MOST_BIGRAMS = 200_000


@dataclass(frozen=True, kw_only=True)
class CNNSettings(WordModelSettings):
    PAPER: ClassVar = {
        **PLAIN_SEQUENCE_TRAINING,
        "filter_width": 5,
        "filters": 100,
        "project": False,
        "width": 300,
        "readout": "max",
        "batch_size": 50,
    }
    USUAL_EPOCHS: ClassVar = 12

    filter_width: int = option(
        5,
        Group.MAIN,
        "Words in the widest filter. The other filters have one and two fewer.",
        bounds=(1, 20),
    )
    filters: int = option(64, Group.MODEL, "Filters of each width.", bounds=(1, 1024))
    readout: str = option(
        "tfidf",
        Group.MODEL,
        "Each filter's largest value; or that and its sum by TF-IDF weight, standardised.",
        choices=("tfidf", "max"),
    )

    @property
    def widths(self) -> range:
        return range(1, self.filter_width + 1)[-FILTER_WIDTHS:]


@dataclass(frozen=True, kw_only=True)
class LSTMSettings(WordModelSettings):
    PAPER: ClassVar = {
        **PLAIN_SEQUENCE_TRAINING,
        "bidirectional": False,
        "project": False,
        "width": 300,
        "memory": 100,
        "readout": "last",
    }
    USUAL_EPOCHS: ClassVar = 12

    learning_rate: float = 0.008
    bidirectional: bool = option(True, Group.MAIN, "A second LSTM reads from the end to the start.")
    memory: int = option(64, Group.MODEL, "Numbers in each LSTM's state.", bounds=(2, 1024))
    readout: str = option(
        "tfidf",
        Group.MODEL,
        "The last state; or that and the sum of all states by TF-IDF weight, standardised.",
        choices=("tfidf", "last"),
    )


@dataclass(frozen=True, kw_only=True)
class FastTextSettings(WordModelSettings):
    PAPER: ClassVar = {
        **PLAIN_SEQUENCE_TRAINING,
        "vectors": "random",
        "width": 10,
        "readout": "mean",
        "dropout": 0.0,
        "learning_rate": 0.01,
        "word_learning_rate": 0.01,
    }
    USUAL_EPOCHS: ClassVar = 12

    bigrams: bool = option(True, Group.MAIN, "Pairs of neighbouring words have vectors too.")


@dataclass(frozen=True, kw_only=True)
class TransformerSettings(WordModelSettings):
    PAPER: ClassVar = {**PLAIN_SEQUENCE_TRAINING, "layers": 2, "readout": "mean", "dropout": 0.1}

    layers: int = option(1, Group.MAIN, "Layers of attention.", bounds=(1, 8))
    heads: int = option(4, Group.MODEL, "Attention heads in each layer.", bounds=(1, 32))
    # Attention costs the square of its length, so no text could otherwise be long.
    passage: int = option(
        128, Group.MODEL, "Words attend to one another in passages this long.", bounds=(2, 4096)
    )
    position_scale: float = option(
        0.3, Group.MODEL, "Multiplies the positions' codes.", bounds=(0, 10)
    )
