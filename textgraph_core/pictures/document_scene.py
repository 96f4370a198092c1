"""One document's graph as a scene."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from textgraph_core.analysis.attribution import Explanation, pair_of
from textgraph_core.analysis.model_view import graph_settings, own_reach, reads, widest_graph
from textgraph_core.analysis.word_graph import WordGraph
from textgraph_core.builders.graph import Edges
from textgraph_core.builders.settings import GraphSettings
from textgraph_core.figures import percent, shortened
from textgraph_core.models import entry_of
from textgraph_core.models.base import NO_EDITS, Edits
from textgraph_core.models.classifier import Classifier, Predictor
from textgraph_core.pictures.outline import DOCUMENT, WIDEST, Outline, edges_among
from textgraph_core.pictures.passage import passage_of
from textgraph_core.pictures.scene import Edge, Node, Scene, Slider
from textgraph_core.pictures.tints import Tints
from textgraph_core.translation import Phrase, clauses, sentences

USUAL_WORDS, MOST_WORDS = 40, 150
NEIGHBOURS = 12  # brought in with a selected word that is not among the drawn ones
SENTENCE_TOKENS = 14
COLOURED_EDGES = 12


def document_scene(
    classifier: Classifier,
    text: str,
    fixed: Outline,
    edits: Edits,
    explanation: Explanation | None,
    colours: Mapping[str, str],
    selected: str | None,
) -> Scene:
    """Without an `explanation`, the graph is drawn plain."""
    slider, graph = fixed.slider, fixed.graph
    if slider and (settings := graph_settings(classifier, edits)):
        usual = own_reach(classifier, settings, text, edits)
        reach = edits.reach or usual
        slider = replace(slider, value=reach, usual=usual, high=max(slider.high, reach))
    if edits.removed or edits.cut or (slider and fixed.slider and slider.high > fixed.slider.high):
        graph = widest_graph(
            classifier, text, replace(edits, no_edges=False), slider.high if slider else WIDEST
        )
    scene = graph_scene(text, fixed, graph, slider, edits, explanation, colours, selected)
    unknown = _unknown(classifier) * any(not node.known for node in scene.nodes)
    settings = graph_settings(classifier, edits)
    if not (settings or graph.is_bag):
        scene.views = _views(fixed.graph, is_sequence=True)
    scene.note = sentences(_note(classifier, edits), unknown)
    scene.caption = edges_caption(settings) if settings else _note(classifier, edits)
    return scene


def graph_scene(
    text: str,
    fixed: Outline,
    graph: WordGraph,
    slider: Slider | None,
    edits: Edits = NO_EDITS,
    explanation: Explanation | None = None,
    colours: Mapping[str, str] | None = None,
    selected: str | None = None,
) -> Scene:
    """`graph` and `slider` are the outline's, after `edits`."""
    words, edge_scores = (explanation.words, explanation.edges) if explanation else ({}, {})
    tint = Tints.of(explanation, colours or {}, list(words.values()))

    nodes = [replace(node) for node in fixed.nodes]
    if selected in fixed.ranked:
        nodes += _neighbourhood(graph, fixed, selected, slider.value if slider else 0)
    facts = {
        word: (count, known)
        for word, count, known in zip(graph.words, graph.counts, graph.known, strict=True)
    }
    for node in nodes:
        if node.kind == "word":
            count, node.known = facts[node.id]
            node.colour, node.strength = tint(words.get(node.id, 0.0))
            node.removed = node.id in edits.removed
            node.title = clauses(
                Phrase("{word}: {count}× in the text", word=node.id, count=count),
                Phrase("not in the vocabulary") * (not node.known),
            )
    drawn = {node.id for node in nodes}

    strongest = sorted(edge_scores, key=lambda pair: -abs(edge_scores[pair]))[:COLOURED_EDGES]
    edge_tint = replace(tint, scale=abs(edge_scores[strongest[0]]) or 1) if strongest else tint
    edges = [Edge(a, b, cut=True) for a, b in edits.cut if a in drawn and b in drawn]
    for edge in edges_among(graph, drawn):
        edge.cut = edits.no_edges
        if (pair := pair_of(edge.a, edge.b)) in strongest:
            edge.colour, edge.strength = edge_tint(edge_scores[pair])
        edges.append(edge)
    if edits.no_edges:
        graph = replace(graph, edges=Edges.join([]), arcs=Edges.join([]))
    if DOCUMENT in drawn:
        edges = [
            Edge(DOCUMENT, n.id, 0, n.colour, n.strength)
            for n in nodes
            if n.kind == "word" and (n.known or words.get(n.id)) and not n.removed
        ]

    return Scene(
        key=str(hash((text, *((node.x, node.y) for node in fixed.nodes), slider and slider.name))),
        nodes=nodes,
        edges=edges,
        directed=graph.directed,
        slider=slider,
        passage=passage_of(
            text,
            fixed.tokens,
            graph,
            edits,
            {w: tint(score) for w, score in words.items()},
            selected,
        ),
        legend=[tint.towards, tint.away] if explanation else [],
        words=(sum(node.kind == "word" for node in fixed.nodes), len(fixed.ranked), MOST_WORDS),
        views=["graph"] if DOCUMENT in drawn else _views(fixed.graph),
        selected=selected,
        all_edges=np.bincount(graph.edges.level).cumsum().tolist(),
    )


def _neighbourhood(graph: WordGraph, fixed: Outline, word: str, level: int) -> list[Node]:
    """Nodes for `word` and its neighbours, where the outline has none."""
    place, edges = graph.words.index(word), graph.edges.select(graph.edges.level <= level)
    near = {
        graph.words[other]
        for other in np.r_[edges.source[edges.target == place], edges.target[edges.source == place]]
    }
    drawn = {node.id: node for node in fixed.nodes}
    centre = drawn.get(word, Node(word, word))
    wanted = [word, *[other for other in fixed.ranked if other in near][:NEIGHBOURS]]
    return [
        Node(
            other, other, centre.x + 0.09 * np.cos(2.4 * turn), centre.y + 0.16 * np.sin(2.4 * turn)
        )
        for turn, other in enumerate(wanted)
        if other not in drawn
    ]


def _views(graph: WordGraph, is_sequence: bool = False) -> list[str]:
    """A parse or a sequence reads best along its sentence, if that can be seen whole."""
    is_sentence = (graph.relations or is_sequence) and sum(graph.counts) <= SENTENCE_TOKENS
    return ["arcs", "graph", "matrix"] if is_sentence else ["graph", "arcs", "matrix"]


def verdict(probabilities: Mapping[str, float], predictor: Predictor, given: str | None) -> str:
    """Such as "Predicted: sport, 91%. Labelled: business"."""
    label = max(probabilities, key=probabilities.__getitem__)
    said = Phrase(
        "Predicted: {label}, {share}",
        label=shortened(label, 60),
        share=percent(probabilities[label]),
    )
    if not predictor.calibrated:
        said = Phrase("{prediction} (uncalibrated)", prediction=said)
    if given is None:
        return said
    return Phrase("{prediction}. Labelled: {label}", prediction=said, label=shortened(given, 60))


def verdicts_by_reach(
    predictor: Predictor, text: str, edits: Edits, given: str | None, slider: Slider | None
) -> dict[int, str]:
    """For a page that has no model behind it."""
    corpus, verdicts = predictor.split([text]), {}
    for reach in range(slider.low, slider.high + 1) if slider else ():
        shares = predictor.probabilities(corpus, replace(edits, reach=reach))[0].tolist()
        verdicts[reach] = verdict(
            dict(zip(predictor.labels, shares, strict=True)), predictor, given
        )
    return verdicts


def edges_caption(settings: GraphSettings) -> str:
    if settings.edges != "real":
        return (
            Phrase("A control with no edges.")
            if settings.edges == "none"
            else Phrase("Edges are shuffled.")
        )
    return settings.builder.caption or Phrase(
        "The edges are those of the graph “{graph}”.", graph=settings.graph
    )


def _unknown(classifier: Classifier) -> str:
    if classifier.encoder:
        return Phrase("Dashed: not in the vocabulary, so read by the encoder alone.")
    if classifier.vocabulary.pieces:
        return Phrase("Dashed: not in the vocabulary, so read by its pieces.")
    return Phrase("Dashed: not in the vocabulary.")


def _note(classifier: Classifier, edits: Edits) -> str:
    settings, entry = graph_settings(classifier, edits), entry_of(classifier.name)
    if not reads(classifier, edits):
        return Phrase("This run of {title} does not read this graph.", title=entry.title)
    if settings is None:
        return entry.reads or Phrase(
            "{title} reads a bag of words, so it has no window or k.", title=entry.title
        )
    if settings.applies("k"):
        return settings.builder.caption
    if settings.by_position:
        return Phrase("Positions are merged by word here; Arcs shows each.")
    return Phrase("Click a word or an edge.")
