"""Graph neural networks for text classification. docs/library.md describes these names."""

from importlib import import_module
from typing import Any

# Imported on first use, so that `textgraph --help` does not wait for torch.
_HOMES = {
    "GraphTextClassifier": "estimator",
    "Request": "runs.records",
    "TextGraphError": "errors",
    "Workspace": "runs.workspace",
    "add_label": "analysis.new_label",
    "adopt_texts": "data.versions",
    "document_graph": "pictures.graphs",
    "explain": "analysis.attribution",
    "label_graph": "pictures.graphs",
    "language": "translation",
    "load_dataset": "data.loading",
    "pseudo_labels": "analysis.labelling",
    "register_graph": "builders.own",
    "report": "reports.run_report",
    "save_confusions": "reports.cards",
    "sweep": "reports.sweep",
    "table": "reports.table",
    "train": "trainers.training",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
