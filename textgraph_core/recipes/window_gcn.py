"""Window-GCN's recipes."""

from dataclasses import dataclass
from typing import ClassVar

from textgraph_core.recipes.document_graphs import GraphModelSettings
from textgraph_core.recipes.word_models import PLAIN_BATCH_TRAINING
from textgraph_core.settings import Group, option


@dataclass(frozen=True, kw_only=True)
class WindowGCNSettings(GraphModelSettings):
    PAPER: ClassVar = {
        **PLAIN_BATCH_TRAINING,
        "readout": "mean",
        "learning_rate": 0.005,
        "word_learning_rate": 0.0005,
        # The post has 0.1, for a sum that is not the trace. On the trace, it flattens all states.
        "smoothness": 1e-4,
    }
    BEARS_BFLOAT16: ClassVar = True

    nodes: str = "positions"
    dropout: float = 0.4
    word_dropout: float = 0.2
    weight_decay: float = 0.5
    smoothness: float = option(
        1e-4,
        Group.REGULARISATION,
        "λ, the weight of the Laplacian penalty.",
        label="λ (smoothness)",
        bounds=(0, 10),
    )
