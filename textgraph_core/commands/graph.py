"""`textgraph graph`"""

from argparse import Namespace
from typing import Any

from textgraph_core.analysis.word_graph import untrained_graph
from textgraph_core.builders.document import GraphSettings


def run(arguments: Namespace) -> tuple[Any, str]:
    settings = GraphSettings()
    if arguments.k is not None:
        settings = GraphSettings(graph="knn", k=arguments.k)
    elif arguments.window is not None:
        settings = GraphSettings(window=arguments.window)
    graph = untrained_graph(arguments.text, settings)
    edges = graph.edge_list()
    lines = [
        f"{len(graph.words)} words, {len(edges)} edges",
        *(f"{a} - {b}  {w:.2f}" for a, b, w in edges),
    ]
    return {"nodes": graph.words, "edges": edges}, "\n".join(lines)
