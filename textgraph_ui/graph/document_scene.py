"""One document's graph as a scene."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from textgraph_core.analysis.attribution import Explanation, pair_of
from textgraph_core.analysis.model_view import graph_settings, own_reach, widest_graph
from textgraph_core.analysis.word_graph import WordGraph
from textgraph_core.builders.graph import relation_names
from textgraph_core.models import entry_of
from textgraph_core.models.base import Edits
from textgraph_core.models.classifier import Classifier
from textgraph_core.text.tokens import Token, tokenize
from textgraph_ui.colours import GREY, opposed
from textgraph_ui.graph.layout import arrange
from textgraph_ui.graph.scene import Edge, Node, Passage, Scene, Slider

WIDEST = 10  # the slider's end, unless the model was trained with more
MOST_WORDS = 150
NEIGHBOURS = 12  # brought in with a selected word that is not among the drawn ones
TEXT_TOKENS, ARC_TOKENS = 1200, 120
SENTENCE_TOKENS = 14
COLOURED_EDGES = 12
DOCUMENT = "the document"  # no word has a space in it, so this id is free


@dataclass(frozen=True)
class Tints:
    """Scores as colours: one label's for a push towards it, the other's for a push away."""

    towards: str
    away: str
    scale: float

    @staticmethod
    def of(
        explanation: Explanation, colours: Mapping[str, str], scores: Sequence[float]
    ) -> "Tints":
        return Tints(
            *opposed(colours, explanation.label, explanation.against),
            max(map(abs, scores), default=0) or 1,
        )

    def __call__(self, score: float) -> tuple[str, float]:
        return self.towards if score >= 0 else self.away, round(abs(score) / self.scale, 2)


@dataclass(frozen=True)
class Outline:
    """What stays fixed while the user drags, selects and edits: the words drawn, and where."""

    graph: WordGraph
    tokens: list[Token]
    ranked: list[str]  # all words, those that matter most first
    nodes: list[Node]
    slider: Slider | None


def outline(classifier: Classifier, text: str, scores: Mapping[str, float], shown: int) -> Outline:
    settings, tokens = graph_settings(classifier), tokenize(text)
    slider = None
    if settings and settings.reach:
        usual = own_reach(settings, text)
        slider = Slider(
            settings.reach.setting, settings.reach.lowest, max(WIDEST, usual), usual, usual
        )
    graph = widest_graph(classifier, text, Edits(), slider.high if slider else WIDEST)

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
        (edge.a, edge.b, max(1, 0.58 * (edge.level - lowest + 1))) for edge in _among(graph, drawn)
    ]
    if settings is None:
        nodes = {DOCUMENT: Node(DOCUMENT, "document", kind="document", colour=GREY), **nodes}
        links = [
            (DOCUMENT, word, 1 + place / len(drawn)) for place, word in enumerate(ranked[:shown])
        ]
    arrange(list(nodes.values()), links)
    ordered = [nodes[word] for word in (DOCUMENT, *ranked) if word in nodes]
    return Outline(graph, tokens, ranked, ordered, slider)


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
    if slider and (settings := graph_settings(classifier)):
        usual = own_reach(settings, text, edits)
        reach = edits.reach or usual
        slider = replace(slider, value=reach, usual=usual, high=max(slider.high, reach))
    if edits.removed or edits.cut or (slider and fixed.slider and slider.high > fixed.slider.high):
        graph = widest_graph(classifier, text, edits, slider.high if slider else WIDEST)
    words, edge_scores = (explanation.words, explanation.edges) if explanation else ({}, {})
    tint = (
        Tints.of(explanation, colours, list(words.values()))
        if explanation
        else Tints(GREY, GREY, 1)
    )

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
            node.title = f"{node.id}: {count}× in the text" + (
                "" if node.known else ", not in the vocabulary"
            )
    drawn = {node.id for node in nodes}

    strongest = sorted(edge_scores, key=lambda pair: -abs(edge_scores[pair]))[:COLOURED_EDGES]
    edge_tint = replace(tint, scale=abs(edge_scores[strongest[0]]) or 1) if strongest else tint
    edges = [Edge(a, b, cut=True) for a, b in edits.cut if a in drawn and b in drawn]
    for edge in _among(graph, drawn):
        if (pair := pair_of(edge.a, edge.b)) in strongest:
            edge.colour, edge.strength = edge_tint(edge_scores[pair])
        edges.append(edge)
    if DOCUMENT in drawn:
        edges = [
            Edge(DOCUMENT, n.id, 0, n.colour, n.strength)
            for n in nodes
            if n.kind == "word" and n.known and not n.removed
        ]

    return Scene(
        key=str(hash((text, *(node.id for node in fixed.nodes), slider and slider.name))),
        nodes=nodes,
        edges=edges,
        directed=graph.directed,
        slider=slider,
        passage=_passage(
            text,
            fixed.tokens,
            graph,
            edits,
            {w: tint(score) for w, score in words.items()},
            selected,
        ),
        legend=[
            (tint.towards, f"for {explanation.label}"),
            (tint.away, f"for {explanation.against}"),
        ]
        if explanation
        else [],
        note=_note(classifier, nodes),
        words=(sum(node.kind == "word" for node in fixed.nodes), len(fixed.ranked), MOST_WORDS),
        views=["graph"] if DOCUMENT in drawn else _views(fixed.graph),
        selected=selected,
        all_edges=np.bincount(graph.edges.level).cumsum().tolist(),
    )


def text_pieces(
    text: str, tokens: Sequence[Token], first: int, count: int
) -> list[tuple[str, str | None]]:
    """`count` tokens from number `first`, and what stands between them."""
    pieces: list[tuple[str, str | None]] = [(f"{first:,} words before … ", None)] if first else []
    at = tokens[first].start if first else 0
    for token in tokens[first : first + count]:
        pieces += [(text[at : token.start], None), (text[token.start : token.end], token.word)]
        at = token.end
    left = len(tokens) - first - count
    return [*pieces, (f" … and {left:,} more words" if left > 0 else text[at:], None)]


def _among(graph: WordGraph, words: set[str]) -> list[Edge]:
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
        title = name if weight == 1 else f"weight {weight:.2f}"
        drawn.append(Edge(a, b, level, title=title, relation=name))
    return drawn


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


def _passage(
    text: str,
    tokens: list[Token],
    graph: WordGraph,
    edits: Edits,
    tints: dict[str, tuple[str, float]],
    selected: str | None,
) -> Passage:
    def start(of: list[Token], count: int) -> int:
        """The start of the text, unless the selected word only comes later."""
        first = next((place for place, token in enumerate(of) if token.word == selected), 0)
        return 0 if first < count else first - 5

    pieces = text_pieces(text, tokens, start(tokens, TEXT_TOKENS), TEXT_TOKENS)
    left = [token for token in tokens if token.word not in edits.removed]
    first, arcs = start(left, ARC_TOKENS), graph.arcs
    ends = np.c_[arcs.source, arcs.target] - first
    inside = ((ends >= 0) & (ends < ARC_TOKENS)).all(axis=1)
    shown = np.c_[ends, arcs.level][inside].tolist()
    arc_words = [token.word for token in left[first : first + ARC_TOKENS]]
    visible = {*arc_words, *(word for _, word in pieces)}
    return Passage(
        pieces,
        {word: tint for word, tint in tints.items() if word in visible},
        sorted(edits.removed),
        arc_words,
        [
            (one, other, level, name)
            for (one, other, level), name in zip(
                shown, relation_names(arcs.select(inside), graph.relations), strict=True
            )
        ],
        (first, len(left)),
        np.bincount(arcs.level).cumsum().tolist(),
    )


def _views(graph: WordGraph) -> list[str]:
    """A parse reads best along its sentence, if that is short enough to be seen whole."""
    is_sentence = graph.relations and sum(graph.counts) <= SENTENCE_TOKENS
    return ["arcs", "graph", "matrix"] if is_sentence else ["graph", "arcs", "matrix"]


def _note(classifier: Classifier, nodes: list[Node]) -> str:
    settings = graph_settings(classifier)
    unknown = " Dashed: not in the vocabulary." if any(not node.known for node in nodes) else ""
    if settings is None:
        title = entry_of(classifier.name).title
        return f"{title} reads a bag of words, so it has no window or k.{unknown}"
    if settings.by_position:
        return f"Positions are merged by word here; Arcs shows each.{unknown}"
    return f"Click a word or an edge.{unknown}"
