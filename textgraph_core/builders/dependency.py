"""The dependency graph: an edge from each word's head to it, with their relation as its type."""

from collections.abc import Iterator

import numpy as np

from textgraph_core.arrays import offsets_of
from textgraph_core.builders.builder import Builder
from textgraph_core.builders.graph import Edges, Nodes
from textgraph_core.builders.settings import GraphSettings
from textgraph_core.errors import TextGraphError
from textgraph_core.text import parses
from textgraph_core.text.corpus import Corpus
from textgraph_core.text.vocabulary import Documents
from textgraph_core.translation import Phrase


def dependency_edges(documents: Documents, nodes: Nodes, settings: GraphSettings) -> Edges:
    """The whole text is parsed. A word that was removed takes only its own edges with it."""
    parsed = parses.parse(documents.texts, documents.splitter)
    arcs = np.concatenate([np.zeros(0, parses.ARC), *parsed])
    starts = offsets_of(np.array([len(parse) for parse in parsed], dtype=np.int64))
    start = starts[documents.token_document]
    written = start + documents.places_as_written()  # (T,) places in `arcs`
    token_at = np.full(len(arcs), -1)
    token_at[written] = np.arange(len(written))

    own = arcs[written]
    head = np.where(own["head"] == parses.NO_HEAD, -1, token_at[start + own["head"]])
    dependent = np.flatnonzero(head >= 0)
    edges = Edges.of(head[dependent], dependent, relation=own["relation"][dependent])
    return edges.between_nodes(nodes, directed=True)


def check_installed() -> None:
    try:
        parses.parser_version(parses.CHINESE)
    except TextGraphError:
        parses.parser_version(parses.ENGLISH)


def parse_all(corpus: Corpus) -> Iterator[str]:
    if 2 * sum(map(parses.is_parseable, corpus.texts)) < len(corpus):
        raise TextGraphError(
            "The dependency graph is for English and Chinese, and most of these texts are in "
            "another script. Take the window graph."
        )
    done = 0
    for part in corpus.chunks():
        yield Phrase("Parsing, {done:,} of {count:,} texts", done=done, count=len(corpus))
        done += len(parses.parse(part.texts, part.splitter))


BUILDER = Builder(
    dependency_edges,
    caption=Phrase("An arrow leads from a head to its dependent in the parse."),
    relations=parses.RELATIONS,
    always_directed=True,
    check=check_installed,
    prepare=parse_all,
)
