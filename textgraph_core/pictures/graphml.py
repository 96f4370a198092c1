"""A document's whole graph as GraphML, with each word's and edge's score."""

import io

import networkx as nx

from textgraph_core.analysis.attribution import Explanation, pair_of
from textgraph_core.analysis.word_graph import WordGraph


def graphml(graph: WordGraph, explanation: Explanation) -> bytes:
    network = graph.to_networkx()
    nx.set_node_attributes(network, explanation.words, "score")
    nx.set_edge_attributes(
        network, {e: explanation.edges.get(pair_of(*e), 0.0) for e in network.edges}, "score"
    )
    buffer = io.BytesIO()
    nx.write_graphml(network, buffer)
    return buffer.getvalue()
