"""PDGCN's labels and words as a scene: labels on a ring, and each word where its labels pull it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import permutations

import numpy as np

from textgraph_core.analysis.label_graph import LabelGraph
from textgraph_core.arrays import Floats
from textgraph_core.figures import counted
from textgraph_core.pictures.scene import Edge, Node, Scene, Slider
from textgraph_core.translation import Phrase

MOST_K = 12
MOST_LABELS, USUAL_LABELS = 8, 6
LABEL = "label "  # before a label's name in its id; no word has a space in it
# A word is drawn linked to a label from this share of its documents on.
LINKED_SHARE = 0.15
WORD_WORD, LINKS_PER_WORD = 0.5, 2
FURTHER_LABELS = 12  # brought in with a selected word
CENTRE, RADIUS = np.array([0.5, 0.5]), np.array([0.37, 0.36])


@dataclass(frozen=True)
class Ring:
    graph: LabelGraph
    labels: list[str]
    colours: Mapping[str, str]

    @staticmethod
    def of(
        graph: LabelGraph, labels: Sequence[str], words: Sequence[str], colours: Mapping[str, str]
    ) -> "Ring":
        """In the order in which labels that share `words` stand side by side."""
        shares = np.array([Ring(graph, list(labels), colours).shares(word) for word in words])
        ties = shares.T @ shares if len(words) else np.zeros((len(labels), len(labels)))
        orders = np.array([(0, *rest) for rest in permutations(range(1, len(labels)))])
        best = orders[ties[orders, np.roll(orders, 1, axis=1)].sum(axis=1).argmax()]
        return Ring(graph, [labels[place] for place in best], colours)

    @property
    def points(self) -> Floats:
        angles = np.pi * (1 + 2 * np.arange(len(self.labels)) / len(self.labels))
        return CENTRE + RADIUS * np.c_[np.cos(angles), np.sin(angles)]

    def label_nodes(self) -> list[Node]:
        return [
            Node(LABEL + label, label, x, y, "label", self.colours[label])
            for label, (x, y) in zip(self.labels, self.points.tolist(), strict=True)
        ]

    def shares(self, word: str) -> Floats:
        """Its distribution over these labels, by which it is placed."""
        columns = [self.graph.labels.index(label) for label in self.labels]
        shares = self.graph.even_shares[self.graph.place(word), columns]
        return shares / shares.sum().clip(min=1e-12)

    def word_node(self, word: str, level: int, turn: int) -> Node:
        """A word of one label stands outside the ring. `turn` fans out words that share a spot."""
        shares = self.shares(word)
        point = shares @ self.points if shares.any() else CENTRE
        outwards = (point - CENTRE) * 0.3 * shares.max() ** 4
        fan = (0.01, 0.48) if len(self.labels) == 2 else (0.03, 0.06)
        x, y = np.clip(
            point + outwards + fan * np.array([np.cos(2.4 * turn), np.sin(2.4 * turn)]), 0, 1
        )
        colour, strength = (
            self.colours[self.labels[shares.argmax()]],
            0.6 * float(shares.max()) ** 3,
        )
        return Node(word, word, float(x), float(y), colour=colour, strength=strength, level=level)

    def edges(self, node: Node) -> list[Edge]:
        linked = zip(self.labels, self.shares(node.id) >= LINKED_SHARE, strict=True)
        return [self.edge(node, label) for label, is_linked in linked if is_linked]

    def edge(self, node: Node, label: str) -> Edge:
        place, column = self.graph.place(node.id), self.graph.labels.index(label)
        weight, counts = float(self.graph.edge[place, column]), self.graph.counts[place]
        title = Phrase(
            "Q {weight:.2f}: {count:.0f} of the {total:.0f} training documents with this word",
            weight=weight,
            count=counts[column],
            total=counts.sum(),
        )
        colour = self.colours[label]
        return Edge(node.id, LABEL + label, node.level, colour, round(weight**2, 2), title=title)

    def scene(self, levels: Mapping[str, int], slider: Slider, note: str, word: str) -> Scene:
        """The words of `levels`, and the selected `word` with every edge that it has."""
        nodes = {
            w: self.word_node(w, level, turn) for turn, (w, level) in enumerate(levels.items())
        }
        edges = [edge for node in nodes.values() if node.id != word for edge in self.edges(node)]
        further: list[Node] = []
        if self.graph.knows(word):
            node = nodes.setdefault(word, self.word_node(word, 0, 0))
            node.level = 0
            documents = self.graph.profile(word).documents
            own = list(documents[documents > 0].sort_values(ascending=False, kind="stable").index)
            absent = [label for label in own if label not in self.labels]
            further = [
                Node(LABEL + label, label, *_around(node, turn), "label", self.colours[label])
                for turn, label in enumerate(absent[:FURTHER_LABELS])
            ]
            edges += [
                self.edge(node, label) for label in own if label not in absent[FURTHER_LABELS:]
            ]
            if left := len(absent[FURTHER_LABELS:]):
                note = Phrase(
                    "This word's {edges} of {count} are not drawn.",
                    edges=counted(left, "weakest edge"),
                    count=len(own),
                )
        return Scene(
            key=str(hash((*self.labels, *levels))),
            nodes=[*self.label_nodes(), *nodes.values(), *further],
            edges=edges,
            slider=slider,
            note=note,
            title=Phrase("Labels and their words"),
            caption=Phrase(
                "A word stands nearer to its likelier labels. An edge has its label's colour, "
                "and is thicker for a greater weight Q."
            ),
        )


def telling_scene(
    graph: LabelGraph, labels: Sequence[str], colours: Mapping[str, str], k: int, by: str, word: str
) -> Scene:
    """Two steps of the slider in three bring words that labels share, and one their own."""
    per_step = max(len(labels), 4)
    shared = graph.shared_words(list(labels), MOST_K * per_step)
    waiting, own = iter(shared), [iter(graph.telling_words(one, MOST_K * 2, by)) for one in labels]
    levels: dict[str, int] = {}
    for level in range(1, MOST_K + 1):
        sources = (own * 2)[:per_step] if level % 3 == 2 else [waiting] * per_step
        for number, source in enumerate(sources):
            # Where the shared words run out, a label's own take their place.
            fresh = (
                w for part in (source, own[number % len(own)]) for w in part if w not in levels
            )
            if found := next(fresh, None):
                levels[found] = level
    note = Phrase(
        "A word stands between its labels, nearer to the likelier. Click a word, label or edge."
    )
    ring = Ring.of(graph, labels, shared, colours)
    drawn = (sum(level <= top for level in levels.values()) for top in range(1, MOST_K + 1))
    slider = Slider("top", 1, MOST_K, k, MOST_K, [counted(count, "word") for count in drawn])
    scene = ring.scene(levels, slider, note, word)
    if len(labels) < len(graph.labels):
        scene.title = Phrase(
            "{count} of {total:,} labels, and their words",
            count=len(labels),
            total=len(graph.labels),
        )
    return scene


def document_label_scene(
    graph: LabelGraph,
    text: str,
    colours: Mapping[str, str],
    k: int,
    word: str,
    most_labels: int = 4,
) -> Scene:
    """One document's words against its likeliest labels. A word's level is its rank."""
    _, shares = graph.contributions(text)
    logits = (shares.sum() + graph.start).sort_values(ascending=False)
    labels = [str(label) for label in logits.index[:most_labels]]
    shares = shares.loc[list(filter(graph.knows, shares.index))]  # only those have edges
    lead = shares[labels].sub(shares.mean(axis=1), axis=0)
    top = [str(one) for one in lead.max(axis=1).nlargest(3 * MOST_K).index]
    most = max(len(top), 1)
    note = Phrase(
        "The strongest of its {words:,} known words, between the likeliest {count} of {total:,} "
        "labels.",
        words=len(shares),
        count=len(labels),
        total=len(logits),
    )
    levels = {one: rank for rank, one in enumerate(top, 1)}
    slider = Slider(Phrase("words"), 1, most, min(k, most), most)
    return Ring.of(graph, labels, top, colours).scene(levels, slider, note, word)


def usual_labels(graph: LabelGraph, colours: Mapping[str, str]) -> list[int]:
    """The places of the largest labels, of which no two share a colour."""
    largest_first = (-graph.counts.sum(axis=0)).argsort().tolist()
    by_colour = {colours[graph.labels[place]]: place for place in reversed(largest_first)}
    return sorted(sorted(by_colour.values(), key=largest_first.index)[:USUAL_LABELS])


def word_edges(graph: LabelGraph, scene: Scene) -> list[Edge]:
    """Nearly all words are linked in A, so each keeps only its strongest links to earlier words."""
    nodes = [node for node in scene.nodes if node.kind == "word"]
    cosines = graph.word_word([node.id for node in nodes])
    return [
        Edge(
            nodes[other].id,
            node.id,
            max(node.level, nodes[other].level),
            title=Phrase("cosine {cosine:.2f}", cosine=cosines[place, other]),
        )
        for place, node in enumerate(nodes)
        for other in np.argsort(-cosines[place, :place], kind="stable")[:LINKS_PER_WORD]
        if cosines[place, other] >= WORD_WORD
    ]


def _around(node: Node, turn: int) -> tuple[float, float]:
    x, y = np.clip([node.x + 0.16 * np.cos(2.4 * turn), node.y + 0.22 * np.sin(2.4 * turn)], 0, 1)
    return float(x), float(y)
