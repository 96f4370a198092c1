"""`textgraph graph`"""

from argparse import Namespace
from typing import Any

from textgraph_core.analysis.word_graph import untrained_graph
from textgraph_core.builders.graph import relation_names
from textgraph_core.builders.settings import GraphSettings
from textgraph_core.errors import TextGraphError


def run(arguments: Namespace) -> tuple[Any, str]:
    given = {name: vars(arguments)[name] for name in ("graph", "window", "k", "directed")}
    given = {name: value for name, value in given.items() if value is not None}
    settings = GraphSettings.create({"graph": "knn" if "k" in given else "window", **given})
    if idle := [name for name in ("window", "k") if name in given and not settings.applies(name)]:
        raise TextGraphError(f"The graph {settings.graph!r} has no {idle[0]}.")
    settings.builder.check()
    graph = untrained_graph(arguments.text, settings)
    edges, names = graph.edge_list(), relation_names(graph.edges, graph.relations)
    link = "->" if graph.directed else "-"
    lines = [
        f"{len(graph.words)} words, {len(edges)} edges",
        *(
            f"{a} {link} {b}  {name or f'{w:.2f}'}"
            for (a, b, w), name in zip(edges, names, strict=True)
        ),
    ]
    result: dict[str, object] = {"nodes": graph.words, "edges": edges}
    result |= {"directed": True} if graph.directed else {}
    result |= {"relations": names} if graph.relations else {}
    return result, "\n".join(lines)
