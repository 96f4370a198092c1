"""The open document's graph."""

from textgraph_core.models.base import NO_EDITS
from textgraph_core.runs.run import Run
from textgraph_ui import state, store
from textgraph_ui.document.picker import OpenDocument, explained, parse_edge
from textgraph_ui.graph import component
from textgraph_ui.graph.document_scene import DOCUMENT, MOST_WORDS, Outline, document_scene, outline
from textgraph_ui.graph.scene import Scene

USUAL_WORDS, PRESENTED_WORDS = 40, 22


def graph(opened: OpenDocument) -> Scene:
    usual = PRESENTED_WORDS if state.presenting() else USUAL_WORDS
    shown = min(state.get_number("shown") or usual, MOST_WORDS)
    fixed = _outline(opened.run, opened.text, opened.label, shown)
    word = state.get("word")
    scene = document_scene(
        opened.run.predictor.lead,
        opened.text,
        fixed,
        opened.edits,
        opened.explanation(),
        opened.colours,
        word if word in fixed.ranked else None,
    )
    scene.view = state.get_choice("view", scene.views)
    scene.selected_edge = parse_edge(state.get("edge"))
    component.draw(
        scene,
        "document_graph",
        reserve=128,
        slide=lambda reach: state.put(reach=reach),
        node=lambda word: state.put(word=None if word == DOCUMENT else word, edge=None),
        edge=_select_edge,
        view=lambda view: state.put(view=view),
        words=lambda count: state.put(shown=count),
    )
    return scene


def _select_edge(ends: list[str]) -> None:
    if DOCUMENT in ends:  # in a bag of words, an edge stands for its word
        state.put(word=ends[1], edge=None)
    else:
        state.put(word=None, edge="~".join(ends))


@store.cached(16)
def _outline(run: Run, text: str, given: str | None, shown: int) -> Outline:
    return outline(run.predictor.lead, text, explained(run, text, NO_EDITS, given).words, shown)
