"""kNN-SGC's recipes."""

from dataclasses import dataclass
from typing import ClassVar

from textgraph_core.recipes.document_graphs import GraphModelSettings
from textgraph_core.recipes.word_models import PLAIN_BATCH_TRAINING
from textgraph_core.settings import Group, option


@dataclass(frozen=True, kw_only=True)
class KnnSGCSettings(GraphModelSettings):
    # The post gives no step sizes, so every parameter takes the other post's main one.
    PAPER: ClassVar = {
        **PLAIN_BATCH_TRAINING,
        "loops": False,
        "learning_rate": 0.005,
        "word_learning_rate": 0.005,
    }
    BEARS_BFLOAT16: ClassVar = True

    graph: str = "knn"
    readout: str = "sum"
    weight_decay: float = 0.5
    loops: bool = option(True, Group.GRAPH, "Each word also sends its own state to itself.")

    @property
    def watches_edges(self) -> bool:
        """As in the post, training never stops early while the spread of the edge weights grows."""
        return True
