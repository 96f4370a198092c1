"""What one model is given for one text, and its own quantities inside."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from statistics import fmean
from typing import TypeVar

import numpy as np
import torch
from torch import Tensor

from textgraph_core.analysis.word_graph import WordGraph
from textgraph_core.arrays import Ints
from textgraph_core.builders.document import GraphSettings
from textgraph_core.builders.graph import Edges
from textgraph_core.builders.knn import automatic_k
from textgraph_core.models.base import NO_EDITS, Edits
from textgraph_core.models.classifier import Classifier
from textgraph_core.models.graph_model import GraphModel
from textgraph_core.text.corpus import Corpus

K = TypeVar("K")


@dataclass(frozen=True)
class WordInternals:
    """Means over the positions of a word, or over the edges from one word to another."""

    words: dict[str, dict[str, float]]  # by word, then by name
    edges: dict[tuple[str, str], dict[str, float]]  # by (sender, receiver), then by name


def graph_settings(classifier: Classifier) -> GraphSettings | None:
    """None for a model that has no graph per document."""
    model = classifier.model
    return model.settings if isinstance(model, GraphModel) else None


def own_reach(settings: GraphSettings, text: str, edits: Edits = NO_EDITS) -> int:
    """The window or k that the model takes by itself. An automatic k goes by the words left."""
    if settings.graph == "window":
        return settings.window
    return settings.k or automatic_k(len({*Corpus.from_texts([text]).words} - edits.removed))


def word_graph(classifier: Classifier, text: str, edits: Edits = NO_EDITS) -> WordGraph:
    """The graph that the model gets for `text`."""
    document, model = classifier.encode([text], edits), classifier.model
    return WordGraph.of(
        document, model.graph(document, edits) if isinstance(model, GraphModel) else None
    )


def widest_graph(classifier: Classifier, text: str, edits: Edits, widest: int) -> WordGraph:
    """The graph at reach `widest`, whose edges' levels give it at every narrower reach too."""
    graph = word_graph(classifier, text, replace(edits, reach=widest))
    model = classifier.model
    if isinstance(model, GraphModel) and model.settings.edges == "real" and not model.BY_POSITION:
        # A word that is one node still stands at several places in the text, each with its arcs.
        spread_out = model.graph(
            classifier.encode([text], edits), replace(edits, reach=widest), True
        )
        arcs: Edges = spread_out.edges.between(spread_out.nodes.position)
        graph = replace(graph, arcs=arcs)
    return graph


@torch.no_grad()
def internals(classifier: Classifier, text: str, edits: Edits, words: set[str]) -> WordInternals:
    """The model's own quantities for `words` and for the edges into them."""
    documents = classifier.encode([text], edits)
    batch = classifier.model.batch(documents, edits)
    found = classifier.model.internals(batch, classifier.model(batch))
    names = np.array(documents.words, dtype=object)[batch.node_word]
    wanted = np.array([word in words for word in documents.words], dtype=bool)[batch.node_word]
    nodes, edges = np.flatnonzero(wanted), np.flatnonzero(wanted[batch.receiver])
    pairs = list(zip(names[batch.sender[edges]], names[batch.receiver[edges]], strict=True))
    return WordInternals(
        _means(list(names[nodes]), nodes, found.nodes), _means(pairs, edges, found.edges)
    )


def _means(keys: list[K], places: Ints, values: Mapping[str, Tensor]) -> dict[K, dict[str, float]]:
    """The mean of each of `values` over the `places` that have the same key."""
    groups: defaultdict[K, defaultdict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for name, tensor in values.items():
        for key, value in zip(keys, tensor.numpy()[places].tolist(), strict=True):
            groups[key][name].append(value)
    return {
        key: {name: fmean(parts) for name, parts in named.items()} for key, named in groups.items()
    }
