"""One document's graph by word, as the app draws it and as networkx holds it."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from textgraph_core.builders.document import build_graph
from textgraph_core.builders.graph import Edges, Graph, relation_names
from textgraph_core.builders.settings import GraphSettings
from textgraph_core.data.samples import language_of, sample_id
from textgraph_core.models import DEFAULT_MODEL
from textgraph_core.text.corpus import Corpus
from textgraph_core.text.tokens import USUAL, Splitter
from textgraph_core.text.vocabulary import UNKNOWN, Documents, Vocabulary

if TYPE_CHECKING:
    import networkx as nx

    from textgraph_core.models.classifier import Classifier


@dataclass(frozen=True)
class WordGraph:
    """Nodes that are positions are merged by word here, and `arcs` keeps them apart."""

    words: list[str]  # all of the text's distinct words, in order of first occurrence
    counts: list[int]  # 0 for a word that was removed
    known: list[bool]
    edges: Edges  # between places in `words`
    arcs: Edges  # between the tokens that are left
    directed: bool
    relations: tuple[str, ...]  # the names of the edges' types, if they have any
    is_bag: bool = False  # whether the model links no words at all

    @staticmethod
    def of(document: Documents, graph: Graph | None) -> "WordGraph":
        """`document` is a corpus of one text. Without a `graph` there are words, but no edges."""
        edges = arcs = Edges.join([])
        directed, relations = (graph.directed, graph.relations) if graph else (False, ())
        if graph:
            edges = graph.edges.between(graph.nodes.word).simplified(directed)
            arcs = graph.edges.between(graph.nodes.position)
        counts = np.bincount(document.tokens, minlength=len(document.words))
        known = (document.word_ids != UNKNOWN).tolist()
        return WordGraph(
            document.words, counts.tolist(), known, edges, arcs, directed, relations, not graph
        )

    def edge_list(self) -> list[tuple[str, str, float]]:
        edges = self.edges
        ends = zip(edges.source.tolist(), edges.target.tolist(), edges.weight.tolist(), strict=True)
        return [(self.words[a], self.words[b], round(weight, 6)) for a, b, weight in ends]

    def to_networkx(self) -> "nx.Graph[str]":
        import networkx as nx

        graph: nx.Graph[str] = nx.DiGraph() if self.directed else nx.Graph()
        nodes = zip(self.words, self.counts, self.known, strict=True)
        graph.add_nodes_from(
            (word, {"count": count, "known": known}) for word, count, known in nodes if count
        )
        for (a, b, weight), name in zip(
            self.edge_list(), relation_names(self.edges, self.relations), strict=True
        ):
            graph.add_edge(a, b, weight=weight, **({"relation": name} if name else {}))
        return graph


def untrained_graph(
    text: str,
    settings: GraphSettings,
    removed: Collection[str] = (),
    cut: Collection[tuple[str, str]] = (),
    splitter: Splitter = USUAL,
) -> WordGraph:
    """The graph of a text on its own, with IDF and word vectors from a shipped sample."""
    whole = Corpus.from_texts([text], splitter)
    corpus = whole.without(removed) if removed else whole
    document = Vocabulary.fit(whole, min_documents=1).encode(corpus)
    if settings.applies("similarity"):
        document = replace(_shipped_reader(corpus), splitter=splitter).encode(corpus)
        if not document.vectors.any():
            settings = replace(settings, similarity="context")
    return WordGraph.of(document, build_graph(document, settings, cut))


def _shipped_reader(corpus: Corpus) -> "Classifier":
    from textgraph_core.runs.workspace import Workspace

    sample = sample_id("news", language_of(" ".join(corpus.words)) or "en")
    return Workspace().run(f"{sample}-{DEFAULT_MODEL}").predictor.lead
