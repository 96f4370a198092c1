"""What one model is given for one text, and its own quantities inside."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from statistics import fmean

import numpy as np
import torch
from torch import Tensor

from textgraph_core.analysis.word_graph import WordGraph, untrained_graph
from textgraph_core.arrays import Ints
from textgraph_core.builders.document import build_graph
from textgraph_core.builders.settings import GraphSettings
from textgraph_core.models.base import NO_EDITS, Batch, Edits
from textgraph_core.models.classifier import Classifier
from textgraph_core.models.graph_model import GraphModel
from textgraph_core.models.ops.bags import BagBatch
from textgraph_core.models.steps import AGGREGATION, Step, recording
from textgraph_core.translation import Phrase


@dataclass(frozen=True)
class WordInternals:
    """Means over the positions of a word, or over the edges from one word to another."""

    words: dict[str, dict[str, float]]  # by word, then by name
    edges: dict[tuple[str, str], dict[str, float]]  # by (sender, receiver), then by name


def reads(classifier: Classifier, edits: Edits) -> bool:
    """Whether the model can take the kind of graph that `edits` ask for."""
    model = classifier.model
    if not (edits.graph and isinstance(model, GraphModel)):
        return not edits.graph
    return model.settings.edges == "real" and model.settings_with(edits).graph == edits.graph


def graph_settings(classifier: Classifier, edits: Edits = NO_EDITS) -> GraphSettings | None:
    """Of the kind of graph that `edits` ask for, or else the model's own, if it has one."""
    model = classifier.model
    if not reads(classifier, edits):
        return GraphSettings(graph=str(edits.graph))
    return model.settings_with(Edits(graph=edits.graph)) if isinstance(model, GraphModel) else None


def own_reach(
    classifier: Classifier, settings: GraphSettings, text: str, edits: Edits = NO_EDITS
) -> int:
    """The window or k that the model takes by itself. An automatic k goes by the words left."""
    assert settings.reach
    return settings.reach.value(settings, len({*classifier.split([text]).words} - edits.removed))


def word_graph(classifier: Classifier, text: str, edits: Edits = NO_EDITS) -> WordGraph:
    """The graph that the model gets for `text`, or one that it cannot read if `edits` ask."""
    document, model = classifier.encode([text], edits), classifier.model
    if not reads(classifier, edits):
        settings = GraphSettings(graph=str(edits.graph)).with_reach(edits.reach)
        graph = untrained_graph(text, settings, edits.removed, edits.cut, classifier.splitter)
        return replace(graph, known=WordGraph.of(document, None).known)
    return WordGraph.of(document, model.graph_of(document, edits))


def widest_graph(classifier: Classifier, text: str, edits: Edits, widest: int) -> WordGraph:
    """The graph at reach `widest`, whose edges' levels give it at every narrower reach too."""
    graph = word_graph(classifier, text, replace(edits, reach=widest))
    settings = graph_settings(classifier, edits)
    if (
        settings
        and settings.edges == "real"
        and settings.applies("nodes")
        and not settings.by_position
    ):
        # A word that is one node still stands at several places in the text, each with its arcs.
        by_position = replace(settings.with_reach(widest), nodes="positions")
        arcs = build_graph(classifier.encode([text], edits), by_position, edits.cut).edges
        graph = replace(graph, arcs=arcs)
    return graph


@torch.no_grad()
def internals(classifier: Classifier, text: str, edits: Edits, words: set[str]) -> WordInternals:
    """The model's own quantities for `words` and for the edges into them."""
    documents = classifier.encode([text], edits)
    batch = classifier.model.batch(documents, edits)
    with recording() as steps:
        classifier.model(batch)
    names = np.array(documents.words, dtype=object)[batch.node_word]
    wanted = np.array([word in words for word in documents.words], dtype=bool)[batch.node_word]
    nodes, edges = np.flatnonzero(wanted), np.flatnonzero(wanted[batch.receiver])
    pairs = list(zip(names[batch.sender[edges]], names[batch.receiver[edges]], strict=True))
    if isinstance(batch, BagBatch):  # where a bigram is an entry too, each of its words has half
        weights: dict[str, Tensor] = {Phrase("weight in the document"): batch.entries.weight}
        return WordInternals(_by_key(list(names[nodes]), nodes, weights, sum), {})
    # Every step that gives one number for each node.
    of_nodes: dict[str, Tensor] = {
        Phrase(step.name, context="step"): step.value[:, 0]
        for step in steps
        if isinstance(step.value, Tensor) and step.value.shape == (len(batch.node_word), 1)
    }
    first_round = next((step for step in steps if step.name == AGGREGATION), None)
    of_edges = _of_edges(first_round, batch) if first_round else {}
    return WordInternals(
        _by_key(list(names[nodes]), nodes, of_nodes, fmean), _by_key(pairs, edges, of_edges, fmean)
    )


def _of_edges(aggregation: Step, batch: Batch) -> dict[str, Tensor]:
    messages, received = aggregation.detail, aggregation.value
    if not messages.by_largest:
        return {Phrase("weight"): messages.weight}
    # The share of its receiver's dimensions that each edge wins.
    receiver = torch.as_tensor(batch.receiver)
    wins = (messages.weight[:, None] * messages.sent() == received[receiver]).float()
    winners = torch.zeros_like(received).index_add_(0, receiver, wins)
    return {
        Phrase("weight"): messages.weight,
        Phrase("won"): (wins / winners[receiver]).mean(dim=1),
    }


def _by_key[K](
    keys: list[K],
    places: Ints,
    values: Mapping[str, Tensor],
    combine: Callable[[list[float]], float],
) -> dict[K, dict[str, float]]:
    """Each of `values`, combined over the `places` that have the same key."""
    groups: defaultdict[K, defaultdict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for name, tensor in values.items():
        for key, value in zip(keys, tensor.numpy()[places].tolist(), strict=True):
            groups[key][name].append(value)
    return {
        key: {name: combine(parts) for name, parts in named.items()}
        for key, named in groups.items()
    }
