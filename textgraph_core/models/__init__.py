"""The registry of models. Each is imported on first use, so naming one does not load torch."""

from importlib import import_module
from typing import TYPE_CHECKING

from textgraph_core.errors import TextGraphError

if TYPE_CHECKING:
    from textgraph_core.models.base import Described

MODELS = {
    "textlevel": "textlevel.TextLevelGNN",
    "texting": "texting.TextING",
    "pdgcn": "pdgcn.PDGCN",
    "window-gcn": "window_gcn.WindowGCN",
    "knn-sgc": "knn_sgc.KnnSGC",
    "textgcn": "textgcn.TextGCN",
    "tfidf": "tfidf.TfidfBaseline",
    "ensemble": "ensemble.Ensemble",
}
DEFAULT_MODEL = "texting"
LABEL_GRAPH_MODEL = "pdgcn"
BASELINE = "tfidf"


def model_class(name: str) -> "type[Described]":
    if name not in MODELS:
        raise TextGraphError(f"There is no model {name!r}. Choose from: {', '.join(MODELS)}.")
    module, _, class_name = MODELS[name].partition(".")
    found: type[Described] = getattr(import_module(f"{__name__}.{module}"), class_name)
    return found
