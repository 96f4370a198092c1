"""TextING's recipes."""

from dataclasses import dataclass
from typing import ClassVar

from textgraph_core.recipes.document_graphs import GraphModelSettings
from textgraph_core.recipes.word_models import PLAIN_BATCH_TRAINING
from textgraph_core.settings import Group, option

# With `gentle_start`, the update gate z starts at σ(−2) = 0.12.
GENTLE_UPDATE_BIAS = -2


@dataclass(frozen=True, kw_only=True)
class TextINGSettings(GraphModelSettings):
    PAPER: ClassVar = {
        **PLAIN_BATCH_TRAINING,
        "readout": "mean",
        "gentle_start": False,
        # The authors' code drops these too, and trains for long on large batches.
        "vector_dropout": 0.5,
        "edge_dropout": 0.5,
        "batch_size": 256,
        "epochs": 150,
        "patience": 30,
        "learning_rate": 0.005,
        "word_learning_rate": 0.0,
    }
    USUAL_EPOCHS: ClassVar = 12
    BEARS_BFLOAT16: ClassVar = True

    learning_rate: float = 0.008
    batch_size: int = 96
    dropout: float = 0.25
    word_dropout: float = 0.1
    steps: int = option(2, Group.MAIN, "Rounds of message passing.", label="Rounds", bounds=(1, 8))
    # A random start scrambles the word vectors before it learns to use them.
    gentle_start: bool = option(
        True, Group.MODEL, "Start with nodes that mostly keep their own state."
    )
