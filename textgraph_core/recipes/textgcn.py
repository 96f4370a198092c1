"""TextGCN's recipes."""

from dataclasses import dataclass
from typing import ClassVar

from textgraph_core.builders.settings import EDGE_CONTROLS
from textgraph_core.recipes.training import PLAIN_TRAINING, GradientSettings, start_scale_option
from textgraph_core.settings import Group, option


@dataclass(frozen=True, kw_only=True)
class TextGCNSettings(GradientSettings):
    PAPER: ClassVar = {
        **PLAIN_TRAINING,
        "document_input": "one-hot",
        "document_weight": 0.0,
        "residual": False,
        "degree_power": 0.0,
        "start_scale": 0.0,
        "min_pmi": 0.0,
        "pmi_weight": 1.0,
        "width": 200,
        "min_documents": 5,
        "learning_rate": 0.02,
        "epochs": 200,
        "patience": 30,
    }
    USUAL_EPOCHS: ClassVar = 100

    learning_rate: float = 0.025
    epsilon: float = 5e-5
    epoch_margin: float = 0.0  # it overfits well before its last epoch
    dropout: float = 0.6
    word_dropout: float = 0.25
    label_smoothing: float = 0.0
    edges: str = option(
        "real", Group.GRAPH, "Controls for testing the word-word edges.", choices=EDGE_CONTROLS
    )
    min_pmi: float = option(
        1.0, Group.GRAPH, "Keep only word-word edges with a higher PMI.", bounds=(0, 20)
    )
    pmi_weight: float = option(
        0.02, Group.GRAPH, "Multiplies the word-word edges.", bounds=(0, 100)
    )
    document_weight: float = option(
        30.0,
        Group.GRAPH,
        "Each document's edges are scaled to this length; 0 leaves them at count × IDF.",
        bounds=(0, 10_000),
    )
    width: int = option(96, Group.MODEL, "Numbers in each node's hidden state.", bounds=(2, 1024))
    document_input: str = option(
        "words", Group.MODEL, "What a document's node starts as.", choices=("words", "one-hot")
    )
    degree_power: float = option(
        0.3, Group.MODEL, "Common words learn faster, by their degree to this power.", bounds=(0, 1)
    )
    # Â leaves a common word next to nothing of its own state, so the model would lean on rare ones.
    residual: bool = option(
        True, Group.MODEL, "Each node also keeps its own state from layer to layer."
    )
    start_scale: float = start_scale_option(0.01)

    @property
    def reads_unlabelled(self) -> bool:
        return True
