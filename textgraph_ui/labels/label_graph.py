"""PDGCN's label-word graph, with a word's distribution and an edge's evidence beside it."""

import streamlit as st

from textgraph_core.analysis.label_graph import LabelGraph
from textgraph_core.data.samples import sample_id
from textgraph_core.models import LABEL_GRAPH_MODEL, Family, entry_of
from textgraph_core.models.base import NO_EDITS
from textgraph_core.pictures.document_scene import verdict
from textgraph_core.pictures.label_scene import (
    LABEL,
    MOST_K,
    MOST_LABELS,
    document_label_scene,
    telling_scene,
    usual_labels,
    word_edges,
)
from textgraph_core.pictures.scene import Scene
from textgraph_core.runs.records import RunInfo
from textgraph_core.runs.run import Run
from textgraph_core.translation import Phrase, tr
from textgraph_ui import plain, state, store, widgets
from textgraph_ui.document import picker
from textgraph_ui.graph import component
from textgraph_ui.labels import cards
from textgraph_ui.selection import Selection

MODEL = LABEL_GRAPH_MODEL
RANKINGS = {
    "trained score": Phrase("Rank by trained score"),
    "counts": Phrase("Rank by counts"),
}


def suits(run: RunInfo) -> bool:
    return entry_of(run.model).family is Family.LABEL_GRAPH


@store.cached(4)
def graph_of(run: Run) -> LabelGraph:
    return LabelGraph.of(run.predictor)


def show(selection: Selection, one_document: bool) -> None:
    graph = graph_of(selection.run)
    word, label = state.get("lookup") or state.get("picked"), state.get("link")
    picture, panel = widgets.stage_and_panel()
    with picture:
        scene = (_document_scene if one_document else _telling_scene)(selection, graph, word)
        scene.source = selection.run.info.byline
        drawn = {node.id for node in scene.nodes}
        if any((edge.a, edge.b) == (word, LABEL + label) for edge in scene.edges):
            scene.selected_edge = (word, LABEL + label)
        else:
            scene.selected = next((one for one in (word, LABEL + label) if one in drawn), None)
        is_typed = one_document and bool(state.get("text") or state.get("edited"))
        slider_name = "words" if one_document else "top"
        component.draw(
            scene,
            "label_graph",
            slide=lambda k: state.put(**{slider_name: k}),
            node=lambda node: _select(is_typed, node),
            edge=lambda ends: _select(is_typed, *ends),
        )
    with panel:
        news_hint(selection)
        st.text_input(
            tr("Word"),
            placeholder=tr("Look up any word"),
            label_visibility="collapsed",
            **widgets.controlled(
                "lookup_widget",
                word,
                lambda new: state.put(
                    lookup=graph.classifier.splitter.normalise(new.strip()), picked=None, link=None
                ),
            ),
        )
        if label in graph.labels and not word:
            cards.label_card(selection, graph, label, state.get_choice("rank", list(RANKINGS)))
        else:
            first = next((node.id for node in scene.nodes if node.kind == "word"), "")
            cards.word_card(selection, graph, word or first, label)


def news_hint(selection: Selection) -> None:
    if (sample := selection.sample) and sample.is_generated:
        plain.caption(
            tr(
                "PDGCN cannot tell which words stand together, so these texts defeat it. It is "
                "made for topics."
            )
        )
        news = sample_id("news", sample.language)
        st.button(
            tr("See it on the news"), on_click=state.open_dataset, args=(news,), type="primary"
        )


def _select(is_typed: bool, *ids: str | None) -> None:
    """A word, a label or the edge between them. `lookup` stays out of the URL; `picked` goes in."""
    label = next((one.removeprefix(LABEL) for one in ids if one and one.startswith(LABEL)), None)
    word = next((one for one in ids if one and not one.startswith(LABEL)), None)
    is_private = is_typed or word == state.get("lookup")
    state.put(lookup=word if is_private else None, picked=None if is_private else word, link=label)


def _telling_scene(selection: Selection, graph: LabelGraph, word: str) -> Scene:
    labels, most = graph.labels, MOST_LABELS - 2 * state.presenting()
    with widgets.row(wrap=False):
        if len(labels) > most:
            places = [
                int(part)
                for part in state.get("labels").split(",")
                if part.isdecimal() and int(part) < len(labels)
            ]
            places = list(dict.fromkeys(places))[:most] or usual_labels(graph, selection.colours)
            with st.popover(tr("{count} of {total} labels", count=len(places), total=len(labels))):
                widgets.several(
                    tr("Labels"),
                    dict(enumerate(labels)),
                    max_selections=most,
                    width=520,
                    label_visibility="collapsed",
                    **widgets.controlled(
                        "labels_widget",
                        places,
                        lambda new: state.put(labels=",".join(map(str, new))),
                    ),
                )
            labels = [labels[place] for place in places]
        by = widgets.select(
            tr("Rank by"), "rank", RANKINGS, label_visibility="collapsed", width=220
        )
        between_words = widgets.toggle(tr("Word–word edges"), "word_edges")
    k = min(state.get_number("top") or (3 if state.presenting() else 5), MOST_K)
    scene = telling_scene(graph, labels, selection.colours, k, by, word)
    scene.edges += word_edges(graph, scene) if between_words else []
    return scene


def _document_scene(selection: Selection, graph: LabelGraph, word: str) -> Scene:
    with widgets.row(wrap=False):
        picker.controls(selection)
    opened = picker.open_document(selection)
    scene = document_label_scene(
        graph, opened.text, selection.colours, state.get_number("words") or 20, word
    )
    found = picker.explained(opened.run, opened.text, NO_EDITS, opened.label)
    scene.title = verdict(found.probabilities, opened.run.predictor, opened.label)
    return scene
