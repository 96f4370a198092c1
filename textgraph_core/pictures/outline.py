"""Which of a document's words are drawn, and where."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from textgraph_core.analysis.attribution import pair_of
from textgraph_core.analysis.model_view import graph_settings, own_reach, widest_graph
from textgraph_core.analysis.word_graph import WordGraph
from textgraph_core.builders.builder import Reach
from textgraph_core.builders.graph import relation_names
from textgraph_core.models.base import Edits
from textgraph_core.models.classifier import Classifier
from textgraph_core.pictures.colours import GREY
from textgraph_core.pictures.layout import arch, arrange
from textgraph_core.pictures.scene import Edge, Node, Slider
from textgraph_core.text.tokens import Token
from textgraph_core.translation import Phrase
from textgraph_core.translation.terms import setting_name

WIDEST = 10  # the slider's end, unless the model was trained with more
ARCHED_WORDS = 20  # so few stand in reading order
DOCUMENT = "the document"  # no word has a space in it, so this id is free


@dataclass(frozen=True)
class Outline:
    """What stays fixed while the user drags, selects and edits: the words drawn, and where."""

    graph: WordGraph
    tokens: list[Token]
    ranked: list[str]  # all words, those that matter most first
    nodes: list[Node]
    slider: Slider | None


def outline(
    classifier: Classifier,
    text: str,
    scores: Mapping[str, float],
    shown: int,
    kind: str | None = None,
    widest: int = WIDEST,
) -> Outline:
    """`kind` names another graph than the model's own."""
    edits = Edits(graph=kind)
    settings, tokens = graph_settings(classifier, edits), classifier.splitter.tokenize(text)
    slider = None
    if settings and settings.reach:
        slider = slider_for(settings.reach, own_reach(classifier, settings, text), widest)
    graph = widest_graph(classifier, text, edits, slider.high if slider else widest)
    return outline_of(graph, tokens, scores, shown, slider)


def slider_for(reach: Reach, usual: int, widest: int = WIDEST) -> Slider:
    return Slider(setting_name(reach.setting), reach.lowest, max(widest, usual), usual, usual)


def outline_of(
    graph: WordGraph,
    tokens: list[Token],
    scores: Mapping[str, float],
    shown: int,
    slider: Slider | None,
) -> Outline:
    """`graph` is that of the slider's end."""
    # A word also counts for its strongest neighbour, so that the drawn words hang together.
    own = np.abs([scores.get(word, 0.0) for word in graph.words])
    near, beside = (
        graph.edges.select(graph.edges.level <= (slider.usual if slider else 0)),
        np.zeros(len(own)),
    )
    np.maximum.at(beside, np.r_[near.source, near.target], own[np.r_[near.target, near.source]])
    ranked = [graph.words[place] for place in np.argsort(-(own + 0.2 * beside), kind="stable")]

    drawn = set(ranked[:shown])
    nodes = {word: Node(word, word) for word in graph.words if word in drawn}
    lowest = slider.low if slider else 0
    links = [
        (edge.a, edge.b, max(1, 0.58 * (edge.level - lowest + 1)))
        for edge in edges_among(graph, drawn)
    ]
    if graph.is_bag:
        nodes = {
            DOCUMENT: Node(DOCUMENT, Phrase("document"), kind="document", colour=GREY),
            **nodes,
        }
        links = [
            (DOCUMENT, word, 1 + place / len(drawn)) for place, word in enumerate(ranked[:shown])
        ]
    if not graph.is_bag and len(graph.words) <= min(shown, ARCHED_WORDS):
        arch(list(nodes.values()))
    else:
        arrange(list(nodes.values()), links)
    ordered = [nodes[word] for word in (DOCUMENT, *ranked) if word in nodes]
    return Outline(graph, tokens, ranked, ordered, slider)


def edges_among(graph: WordGraph, words: set[str]) -> list[Edge]:
    inside = np.array([word in words for word in graph.words], dtype=bool)
    edges = graph.edges.select(inside[graph.edges.source] & inside[graph.edges.target])
    columns = (
        column.tolist() for column in (edges.source, edges.target, edges.weight, edges.level)
    )
    drawn = []
    for source, target, weight, level, name in zip(
        *columns, relation_names(edges, graph.relations), strict=True
    ):
        a, b = graph.words[source], graph.words[target]
        a, b = (a, b) if graph.directed else pair_of(a, b)
        title = name if weight == 1 else Phrase("weight {weight:.2f}", weight=weight)
        drawn.append(Edge(a, b, level, title=title, relation=name))
    return drawn
