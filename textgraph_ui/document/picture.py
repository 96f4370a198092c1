"""The open document's graph, and the switches above it."""

from functools import partial

import streamlit as st

from textgraph_core.analysis.edge_worth import has_edges
from textgraph_core.analysis.leanings import Leanings, leanings, rounds_of
from textgraph_core.analysis.model_view import graph_settings, reads, word_graph
from textgraph_core.builders.settings import MAX_REACH
from textgraph_core.figures import percent, shortened
from textgraph_core.models.base import NO_EDITS, Edits
from textgraph_core.pictures.document_scene import (
    MOST_WORDS,
    USUAL_WORDS,
    document_scene,
    verdict,
    verdicts_by_reach,
)
from textgraph_core.pictures.graphml import graphml
from textgraph_core.pictures.outline import DOCUMENT, WIDEST, Outline, outline
from textgraph_core.pictures.scene import Player, Scene
from textgraph_core.pictures.tints import leaning_player
from textgraph_core.runs.run import Run
from textgraph_core.translation import tr
from textgraph_ui import state, store, widgets
from textgraph_ui.document import graph_choice
from textgraph_ui.document.picker import OpenDocument, change, explained, parse_edge
from textgraph_ui.document.puzzle import Puzzle
from textgraph_ui.graph import component

PRESENTED_WORDS = 22


def show(opened: OpenDocument, puzzle: Puzzle | None) -> Scene:
    """Returns the scene of the graph, or of the first of two."""
    selected = opened.selection.run.predictor
    with widgets.row():
        graph_choice.switch(selected.lead)
        if has_edges(selected):
            cut_all = widgets.controlled(
                "no_edges_widget", opened.edits.no_edges, lambda on: change(no_edges=on or None)
            )
            st.toggle(tr("Cut all edges"), **cut_all)
        if puzzle:
            puzzle.controls()
    choices, scenes = graph_choice.shown(selected.lead), []
    for number, column in enumerate(st.columns(len(choices))):
        edits = choices[number].edits(opened.run.predictor.lead, opened.text, opened.edits)
        scene = _scene(opened, edits, len(choices) == 1, MAX_REACH if puzzle else WIDEST)
        # On a puzzle, another window is another model.
        slider = scene.slider if reads(selected.lead, edits) and not puzzle else None
        with column:
            component.draw(
                scene,
                f"document_graph_{number}",
                partial(
                    verdicts_by_reach,
                    opened.run.predictor,
                    opened.text,
                    edits,
                    opened.label,
                    slider,
                ),
                partial(_offer_graphml, opened, edits),
                slide=choices[number].slide,
                node=lambda word: state.put(word=None if word == DOCUMENT else word, edge=None),
                edge=partial(_select_edge, graph_settings(selected.lead, edits) is not None),
                view=lambda view: state.put(view=view),
                words=lambda count: state.put(shown=count),
                round=lambda rounds: state.put(round=rounds),
            )
        scenes.append(scene)
    return scenes[0]


def _scene(opened: OpenDocument, edits: Edits, alone: bool, widest: int) -> Scene:
    run, text, lead = opened.run, opened.text, opened.run.predictor.lead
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
    scene.title = verdict(found.probabilities, run.predictor, opened.label) if is_read else ""
    scene.source = run.info.byline
    if alone:
        scene.view = state.get_choice("view", scene.views)
        scene.player = _player(opened, scene) if is_read and has_edges(run.predictor) else None
    else:
        scene.views, scene.passage = ["graph"], None
        if is_read:
            share = percent(found.probabilities[found.label])
            scene.note = tr(
                "Over this graph: {label} {share}", label=shortened(found.label, 30), share=share
            )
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


def _select_edge(carries_messages: bool, ends: list[str]) -> None:
    """Any other edge has no score and cannot be cut, so it stands for the word that it leads to."""
    if carries_messages:
        state.put(word=None, edge="~".join(ends))
    else:
        state.put(word=ends[1], edge=None)


def _offer_graphml(opened: OpenDocument, edits: Edits) -> None:
    lead, text = opened.run.predictor.lead, opened.text
    found = (
        explained(opened.run, text, edits, opened.label)
        if reads(lead, edits)
        else opened.explanation()
    )
    widgets.download(
        tr("GraphML, all words"),
        lambda: graphml(word_graph(lead, text, edits), found),
        "graph.graphml",
        width="stretch",
    )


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
