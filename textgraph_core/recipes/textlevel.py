"""TextLevelGNN's recipes."""

from dataclasses import dataclass
from typing import ClassVar

from textgraph_core.recipes.document_graphs import GraphModelSettings
from textgraph_core.recipes.word_models import PLAIN_BATCH_TRAINING
from textgraph_core.settings import Group, being, option


@dataclass(frozen=True, kw_only=True)
class TextLevelSettings(GraphModelSettings):
    PAPER: ClassVar = {
        **PLAIN_BATCH_TRAINING,
        "window": 4,  # p = 3
        "project": False,
        "width": 300,
        "readout": "sum",
        "pair_speed": 1.0,
        "gate_start": 0.0,
        "learning_rate": 0.001,
        "word_learning_rate": 0.001,
        "weight_decay": 0.0001,
        "patience": 25,  # as in the authors' code
    }
    USUAL_EPOCHS: ClassVar = 10
    BEARS_BFLOAT16: ClassVar = True

    nodes: str = "positions"
    word_dropout: float = 0.2
    width: int = 128
    combine: str = option(
        "max", Group.MODEL, "How a node aggregates its messages.", choices=("max", "mean")
    )
    edge_weights: str = option(
        "trained",
        Group.MODEL,
        "Train each word pair's weight, or fix it at its PMI.",
        choices=("trained", "pmi"),
    )
    pair_speed: float = option(
        6.0,
        Group.TRAINING,
        "Edge weights learn this many times faster than words.",
        bounds=(0, 100),
        only_if=being("edge_weights", "trained"),
    )
    gate_start: float = option(
        -1.0,
        Group.MODEL,
        "Each gate η starts at the sigmoid of this. Under 0, that favours the messages.",
        bounds=(-10, 10),
    )
