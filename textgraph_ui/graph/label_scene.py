"""PDGCN's labels and words as a scene."""

from collections.abc import Mapping, Sequence
from math import ceil, cos, pi, sin, sqrt

import numpy as np

from textgraph_core.analysis.label_graph import LabelGraph
from textgraph_ui.graph.scene import Edge, Node, Scene, Slider

MOST_K = 12
LABEL = "label "  # before a label's name in its id; no word has a space in it
# A word is also drawn linked to other labels, and to other words, from these weights on.
SECOND_LABEL, WORD_WORD = 0.35, 0.5
LINKS_PER_WORD = 2


def telling_scene(
    graph: LabelGraph,
    labels: Sequence[str],
    colours: Mapping[str, str],
    k: int,
    by: str,
    word_edges: bool,
) -> Scene:
    """Each label with its top words around it. A word's level is its rank."""
    nodes, edges = _label_nodes(labels, colours), []
    words: dict[str, Node] = {}
    columns, rows = _grid(len(labels))
    ranked = {label: graph.telling_words(label, MOST_K, by) for label in labels}
    for rank in range(MOST_K):
        for label, centre in zip(labels, nodes, strict=True):
            if rank < len(ranked[label]) and (word := ranked[label][rank]) not in words:
                # The first six words make an inner ring, and the rest an outer one between them.
                radius = 0.3 + 0.16 * (rank >= 6)
                angle = 2 * pi * ((0, 3, 1, 4, 2, 5)[rank % 6] / 6 + (rank >= 6) / 12 + 1 / 4)
                x, y = (
                    centre.x + 1.15 * radius * cos(angle) / columns,
                    centre.y - radius * sin(angle) / rows,
                )
                words[word] = Node(
                    word, word, x, y, colour=colours[label], strength=0.45, level=rank + 1
                )
    for word, node in words.items():
        for label in labels:
            is_top = word in ranked[label]
            if is_top or graph.edge[graph.place(word), graph.labels.index(label)] >= SECOND_LABEL:
                edges.append(_label_edge(graph, word, label, colours, node.level))
    if word_edges:
        edges += _word_edges(graph, list(words.values()))
    return Scene(
        key=str(hash((*labels, *words))),
        nodes=[*nodes, *words.values()],
        edges=edges,
        slider=Slider("top", 1, MOST_K, k, MOST_K),
        note="A thicker edge has a higher weight Q. Click a word, or an edge for its evidence.",
    )


def document_label_scene(
    graph: LabelGraph, text: str, colours: Mapping[str, str], k: int, most_labels: int = 4
) -> Scene:
    """One document's words against its likeliest labels. A word's level is its rank."""
    _, shares = graph.contributions(text)
    logits = shares.sum().sort_values(ascending=False)
    labels = [str(label) for label in logits.index[:most_labels]]
    lead = shares[labels].sub(shares.mean(axis=1), axis=0)
    top = lead.max(axis=1).sort_values(ascending=False).head(3 * MOST_K)
    nodes, edges = _label_nodes(labels, colours), []
    centres = dict(zip(labels, nodes, strict=True))
    for rank, (word, push) in enumerate(top.items()):
        best = str(lead.loc[str(word)].idxmax())
        turn = sum(node.colour == colours[best] for node in nodes)
        radius = 0.1 + 0.03 * sqrt(turn)
        x, y = (
            centres[best].x + radius * cos(2.4 * turn),
            centres[best].y + 1.2 * radius * sin(2.4 * turn),
        )
        strength = max(0.0, float(push / (top.iloc[0] or 1)))
        nodes.append(
            Node(
                str(word), str(word), x, y, colour=colours[best], strength=strength, level=rank + 1
            )
        )
        place = graph.place(str(word))
        edges += [
            _label_edge(graph, str(word), label, colours, rank + 1)
            for label in labels
            if label == best or graph.edge[place, graph.labels.index(label)] >= SECOND_LABEL
        ]
    most = max(len(top), 1)
    return Scene(
        key=str(hash((text, *labels))),
        nodes=nodes,
        edges=edges,
        slider=Slider("words", 1, most, min(k, most), most),
        note=f"The strongest of its {len(shares):,} known words, each beside the label that it "
        f"adds most to, of the likeliest {len(labels)} of {len(logits):,}.",
    )


def _grid(count: int) -> tuple[int, int]:
    rows = 1 if count <= 3 else 2 if count <= 8 else 3
    return ceil(count / rows), rows


def _label_nodes(labels: Sequence[str], colours: Mapping[str, str]) -> list[Node]:
    columns, rows = _grid(len(labels))
    return [
        Node(
            LABEL + label,
            label,
            (place % columns + 0.5) / columns,
            (place // columns + 0.5) / rows,
            "label",
            colours[label],
        )
        for place, label in enumerate(labels)
    ]


def _label_edge(
    graph: LabelGraph, word: str, label: str, colours: Mapping[str, str], level: int
) -> Edge:
    place, column = graph.place(word), graph.labels.index(label)
    weight, counts = float(graph.edge[place, column]), graph.counts[place]
    title = (
        f"Q {weight:.2f}: {counts[column]:.0f} of the {counts.sum():.0f} training "
        "documents with this word"
    )
    return Edge(word, LABEL + label, level, colours[label], round(weight**2, 2), title=title)


def _word_edges(graph: LabelGraph, nodes: list[Node]) -> list[Edge]:
    """Nearly all words are linked in A, so each keeps only its strongest links to earlier words."""
    cosines = graph.word_word([node.id for node in nodes])
    return [
        Edge(nodes[other].id, node.id, node.level, title=f"cosine {cosines[place, other]:.2f}")
        for place, node in enumerate(nodes)
        for other in np.argsort(-cosines[place, :place], kind="stable")[:LINKS_PER_WORD]
        if cosines[place, other] >= WORD_WORD
    ]
