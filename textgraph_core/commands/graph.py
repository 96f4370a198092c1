"""`textgraph graph`. It loads torch only for a run or a picture."""

from argparse import Namespace
from typing import TYPE_CHECKING, Any

from textgraph_core.analysis.word_graph import WordGraph, untrained_graph
from textgraph_core.builders.graph import relation_names
from textgraph_core.builders.settings import GraphSettings
from textgraph_core.errors import TextGraphError

if TYPE_CHECKING:
    from textgraph_core.pictures.picture import Picture


def run(arguments: Namespace) -> tuple[Any, str]:
    if arguments.label_graph:
        return _label_graph(arguments)
    given = {name: vars(arguments)[name] for name in ("graph", "window", "k", "directed")}
    given = {name: value for name, value in given.items() if value is not None}
    if arguments.run:
        graph, label = _as_read(arguments, given)
    else:
        graph, label = untrained_graph(arguments.text, GraphSettings.asked_for(given)), None
    if arguments.output:
        from textgraph_core.pictures.graphs import document_graph

        shown = {"label": arguments.label, "view": arguments.view, "words": arguments.words}
        shown = {name: value for name, value in shown.items() if value is not None}
        _save(document_graph(arguments.text, arguments.run, **shown, **given), arguments)

    edges, names = graph.edge_list(), relation_names(graph.edges, graph.relations)
    link = "->" if graph.directed else "-"
    lines = [
        f"{len(graph.words)} words, {len(edges)} edges" + f"; predicted {label}" * bool(label),
        *(
            f"{a} {link} {b}  {name or f'{w:.2f}'}"
            for (a, b, w), name in zip(edges, names, strict=True)
        ),
    ]
    result: dict[str, object] = {"nodes": graph.words, "edges": edges}
    result |= {"directed": True} if graph.directed else {}
    result |= {"relations": names} if graph.relations else {}
    result |= {"label": label} if label else {}
    return result, f"{lines[0]}. Wrote {arguments.output}." if arguments.output else "\n".join(
        lines
    )


def _as_read(arguments: Namespace, given: dict[str, Any]) -> tuple[WordGraph, str]:
    """The run's graph of the text, and its answer."""
    from textgraph_core.analysis.model_view import word_graph
    from textgraph_core.pictures.graphs import edits_asking_for
    from textgraph_core.runs.workspace import Workspace

    predictor = Workspace().open_run(arguments.run).predictor
    edits = edits_asking_for(predictor, given)
    label = predictor.labels[predictor.probabilities([arguments.text], edits).argmax()]
    return word_graph(predictor.lead, arguments.text, edits), label


def _label_graph(arguments: Namespace) -> tuple[Any, str]:
    from textgraph_core.pictures.graphs import label_graph

    if not (arguments.run and arguments.output):
        raise TextGraphError("--label-graph needs a --run of PDGCN, and an --output.")
    _save(label_graph(arguments.run), arguments)
    return {"output": arguments.output}, f"Wrote {arguments.output}."


def _save(picture: "Picture", arguments: Namespace) -> None:
    from textgraph_core.commands.shared import output_path
    from textgraph_core.pictures.picture import SUFFIXES

    output_path(arguments, SUFFIXES)
    picture.save(arguments.output)
