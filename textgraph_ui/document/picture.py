"""The open document's graph, and the switches above it."""

import streamlit as st

from textgraph_core.analysis.edge_worth import has_edges
from textgraph_core.analysis.leanings import Leanings, leanings, rounds_of
from textgraph_core.analysis.model_view import reads
from textgraph_core.builders.settings import MAX_REACH
from textgraph_core.figures import percent
from textgraph_core.models.base import NO_EDITS, Edits
from textgraph_core.runs.run import Run
from textgraph_ui import plain, state, store, widgets
from textgraph_ui.document import graph_choice
from textgraph_ui.document.graph_choice import GraphChoice
from textgraph_ui.document.picker import OpenDocument, change, explained, parse_edge
from textgraph_ui.document.puzzle import Puzzle
from textgraph_ui.graph import component
from textgraph_ui.graph.document_scene import MOST_WORDS, document_scene
from textgraph_ui.graph.outline import DOCUMENT, WIDEST, Outline, outline
from textgraph_ui.graph.scene import Player, Scene
from textgraph_ui.graph.tints import leaning_player

USUAL_WORDS, PRESENTED_WORDS = 40, 22


def show(opened: OpenDocument, puzzle: Puzzle | None) -> Scene:
    """Returns the scene of the graph, or of the first of two."""
    selected = opened.selection.run.predictor
    with widgets.row():
        graph_choice.switch(selected.lead)
        if has_edges(selected):
            cut_all = widgets.controlled(
                "no_edges_widget", opened.edits.no_edges, lambda on: change(no_edges=on or None)
            )
            st.toggle("Cut all edges", **cut_all)
        if puzzle:
            puzzle.controls()
    choices, scenes = graph_choice.shown(selected.lead), []
    for number, column in enumerate(st.columns(len(choices))):
        scene = _scene(opened, choices[number], len(choices) == 1, MAX_REACH if puzzle else WIDEST)
        with column:
            component.draw(
                scene,
                f"document_graph_{number}",
                slide=choices[number].slide,
                node=lambda word: state.put(word=None if word == DOCUMENT else word, edge=None),
                edge=_select_edge,
                view=lambda view: state.put(view=view),
                words=lambda count: state.put(shown=count),
                round=lambda rounds: state.put(round=rounds),
            )
        scenes.append(scene)
    return scenes[0]


def _scene(opened: OpenDocument, choice: GraphChoice, alone: bool, widest: int) -> Scene:
    run, text, lead = opened.run, opened.text, opened.run.predictor.lead
    edits = choice.edits(lead, text, opened.edits)
    is_read = reads(lead, edits)
    found = explained(run, text, edits, opened.label) if is_read else opened.explanation()
    usual = (PRESENTED_WORDS if state.presenting() else USUAL_WORDS) // (1 if alone else 2)
    shown = min(state.get_number("shown") or usual, MOST_WORDS)
    fixed = _outline(run, text, opened.label, shown, edits.graph, widest)
    word = state.get("word")
    scene = document_scene(
        lead, text, fixed, edits, found, opened.colours, word if word in fixed.ranked else None
    )
    scene.selected_edge = parse_edge(state.get("edge"))
    if alone:
        scene.view = state.get_choice("view", scene.views)
        scene.player = _player(opened, scene) if is_read and has_edges(run.predictor) else None
    else:
        scene.views, scene.passage = ["graph"], None
        if is_read:
            share = percent(found.probabilities[found.label])
            scene.note = f"Over this graph: {plain.shortened(found.label, 30)} {share}"
    return scene


def _player(opened: OpenDocument, scene: Scene) -> Player | None:
    """The leanings cost several passes over the text, so they wait until a round is picked."""
    rounds, shown = _rounds(opened.run, opened.text[:100]), state.get_number("round")
    if not (rounds and scene.nodes):
        return None
    if shown is None:
        return Player(rounds)
    words = {node.id for node in scene.nodes} | set(scene.passage.tints if scene.passage else ())
    found = _leanings(opened.run, opened.text, opened.edits)
    return leaning_player(found, opened.colours, words, min(shown, rounds))


def _select_edge(ends: list[str]) -> None:
    if DOCUMENT in ends:  # in a bag of words, an edge stands for its word
        state.put(word=ends[1], edge=None)
    else:
        state.put(word=None, edge="~".join(ends))


@store.cached(16)
def _outline(
    run: Run, text: str, given: str | None, shown: int, kind: str | None, widest: int
) -> Outline:
    scores = explained(run, text, NO_EDITS, given).words
    return outline(run.predictor.lead, text, scores, shown, kind, widest)


@store.cached(16)
def _leanings(run: Run, text: str, edits: Edits) -> Leanings:
    return leanings(run.predictor.lead, text, edits)


@store.cached(16)
def _rounds(run: Run, _any_text: str) -> int:
    return rounds_of(run.predictor.lead, _any_text)
