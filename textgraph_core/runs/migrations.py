"""Reading runs of earlier formats. Each value here is what that release did, and never changes."""

from collections.abc import Mapping
from typing import Any

from textgraph_core.models import MODELS
from textgraph_core.recipes import Recipe
from textgraph_core.translation import Phrase

# Notes that only earlier runs hold. Being here keeps them in the catalogues.
EARLIER_NOTES = (
    Phrase(
        "Probabilities are not calibrated: that takes {needed} validation documents, and there "
        "are {found}."
    ),
    Phrase("Apple's GPU, where a trial step succeeded."),
    Phrase("a trial step on Apple's GPU failed ({reason})"),
    Phrase("Stopped early by the user. The best epoch until then was kept."),
    Phrase(
        "The model hub, huggingface.co, cannot be reached. Word vectors are learned from the "
        "training texts instead."
    ),
)

_GRADIENTS = {"choose_by": "brier", "epoch_margin": 0.4}
_DOCUMENT_GRAPH = {
    **_GRADIENTS,
    "directed": False,
    "nodes": "words",
    "project": True,
    "vector_length": 5.0,
    "edge_dropout": 0.0,
    "shuffle_anew": False,
}
# The settings that format 3 added.
_SETTINGS: dict[str, dict[str, Any]] = {
    "textlevel": {**_DOCUMENT_GRAPH, "nodes": "positions", "gate_start": -1.0},
    "texting": _DOCUMENT_GRAPH,
    "window-gcn": {**_DOCUMENT_GRAPH, "nodes": "positions"},
    "knn-sgc": {**_DOCUMENT_GRAPH, "readout": "sum"},
    "pdgcn": {**_GRADIENTS, "start_scale": 0.001, "label_start": 100.0, "label_dropout": False},
    "textgcn": {**_GRADIENTS, "epoch_margin": 0.0, "start_scale": 0.01, "document_weight": 30.0},
}
# Those that format 4 added: to every model, and to those with a graph for each document.
_WORDS = {"pieces": "off", "segmented": False, "dictionary": "", "stop_words": ""}
_ENCODER = {"encoder": "none", "tune_layers": 0}
# The tensors that format 3 renamed.
_TENSORS = {
    "textlevel": {
        "pair_keys": "pair_weights.keys",
        "start_weight": "pair_weights.start",
        "weight_change.weight": "pair_weights.change.weight",
    },
    "textgcn": {
        "first": "graph.of_words",
        "word_degree": "graph.word_degree",
        "word_hidden": "graph.word_hidden",
    },
}
# The baseline listed these as its epochs.
_CANDIDATES = [f"{f}, C = {c}" for f in ("words", "words and bigrams") for c in ("1", "0.3", "3")]


def upgraded_settings(model: str, settings: Mapping[str, Any]) -> dict[str, Any]:
    """Format 1 has no `emphasis` either: its runs were all trained on plain TF-IDF."""
    added = _WORDS | (_ENCODER if "graph" in settings else {})
    return {"emphasis": False, **_SETTINGS.get(model, {}), **added, **settings}


def upgraded_tensors[T](model: str, tensors: Mapping[str, T]) -> dict[str, T]:
    return {_TENSORS.get(model, {}).get(name, name): tensor for name, tensor in tensors.items()}


def upgraded_run(record: Mapping[str, Any]) -> dict[str, Any]:
    model, stored = record["model"], record["settings"]
    run = {"recipe": _recipe(model, stored), **record, "settings": upgraded_settings(model, stored)}
    if model == "tfidf" and record["format"] < 3:
        candidates = [
            {**epoch, "name": name, "kept": epoch["number"] == record["best_epoch"]}
            for epoch in record["history"]
            for name in [_CANDIDATES[(epoch["number"] - 1) % len(_CANDIDATES)]]
        ]
        run |= {"candidates": candidates, "history": [], "best_epoch": 0, "epochs": 0}
    return run


def _recipe(model: str, settings: Mapping[str, Any]) -> Recipe:
    """No recipe was stored, so it is the one that more of the settings agree with."""
    if model not in MODELS:
        return "tuned"
    tuned, paper = (
        sum(settings.get(name) == value for name, value in vars(recipe).items())
        for recipe in (MODELS[model].settings.create({}, paper=paper) for paper in (False, True))
    )
    return "paper" if paper > tuned else "tuned"
