"""PDGCN's label-word graph, with a word's distribution and an edge's evidence beside it."""

import streamlit as st

from textgraph_core.analysis.label_graph import LabelGraph, evidence
from textgraph_core.figures import counted
from textgraph_core.models import LABEL_GRAPH_MODEL, Family, entry_of
from textgraph_core.runs.records import RunInfo
from textgraph_core.runs.run import Run
from textgraph_core.text.tokens import normalise
from textgraph_ui import plain, state, store, widgets
from textgraph_ui.document import picker
from textgraph_ui.graph import component
from textgraph_ui.graph.label_scene import LABEL, MOST_K, document_label_scene, telling_scene
from textgraph_ui.graph.scene import Scene
from textgraph_ui.selection import Selection

MODEL = LABEL_GRAPH_MODEL
MOST_LABELS, USUAL_LABELS = 8, 6
CONTEXT_CHARACTERS = 45
EXAMPLES = 3


def suits(run: RunInfo) -> bool:
    return entry_of(run.model).family is Family.LABEL_GRAPH


@store.cached(4)
def graph_of(run: Run) -> LabelGraph:
    return LabelGraph.of(run.predictor)


def show(selection: Selection, one_document: bool) -> None:
    graph = graph_of(selection.run)
    picture, panel = st.columns([2.75, 1])
    with picture:
        scene = (
            _document_scene(selection, graph) if one_document else _telling_scene(selection, graph)
        )
        word, label = state.get("lookup") or state.get("picked"), state.get("link")
        drawn = {node.id for node in scene.nodes}
        if any((edge.a, edge.b) == (word, LABEL + label) for edge in scene.edges):
            scene.selected_edge = (word, LABEL + label)
        else:
            scene.selected = next((one for one in (LABEL + label, word) if one in drawn), None)
        is_typed = one_document and bool(state.get("text") or state.get("edited"))
        slider_name = "words" if one_document else "top"
        component.draw(
            scene,
            "label_graph",
            reserve=178,
            slide=lambda k: state.put(**{slider_name: k}),
            node=lambda node: _select(is_typed, node),
            edge=lambda ends: _select(is_typed, *ends),
        )
    with panel:
        st.text_input(
            "Word",
            placeholder="Look up any word",
            label_visibility="collapsed",
            **widgets.controlled(
                "lookup_widget",
                word,
                lambda new: state.put(lookup=normalise(new.strip()), picked=None, link=None),
            ),
        )
        _details(selection, graph, word or _first_word(graph, scene, label, one_document), label)


def _select(is_typed: bool, *ids: str | None) -> None:
    """A click on a label keeps the word. `lookup` stays out of the URL, and `picked` goes in."""
    label = next((one.removeprefix(LABEL) for one in ids if one and one.startswith(LABEL)), None)
    word = next((one for one in ids if one and not one.startswith(LABEL)), None)
    if word or not label:
        state.put(lookup=word if is_typed else None, picked=None if is_typed else word)
    state.put(link=label)


def _first_word(graph: LabelGraph, scene: Scene, label: str, one_document: bool) -> str:
    """The leading word of `label`, or of the whole scene."""
    if label in graph.labels and not one_document:
        return next(iter(graph.telling_words(label, 1, state.get("rank"))), "")
    linked = [edge.a for edge in scene.edges if edge.b == LABEL + label]
    return next(iter([*linked, *(node.id for node in scene.nodes if node.kind == "word")]), "")


def _telling_scene(selection: Selection, graph: LabelGraph) -> Scene:
    labels, most = graph.labels, MOST_LABELS - 2 * state.presenting()
    with widgets.row(wrap=False):
        if len(labels) > most:
            places = [
                int(part)
                for part in state.get("labels").split(",")
                if part.isdecimal() and int(part) < len(labels)
            ]
            places = list(dict.fromkeys(places))[:most] or _usual_labels(selection, graph)
            st.popover(f"{len(places)} of {len(labels)} labels").multiselect(
                "Labels",
                range(len(labels)),
                format_func=labels.__getitem__,
                max_selections=most,
                width=520,
                label_visibility="collapsed",
                **widgets.controlled(
                    "labels_widget", places, lambda new: state.put(labels=",".join(map(str, new)))
                ),
            )
            labels = [labels[place] for place in places]
        rankings = {"trained score": "Rank by trained score", "counts": "Rank by counts"}
        by = widgets.select("Rank by", "rank", rankings, label_visibility="collapsed", width=220)
        word_edges = bool(state.get("word_edges"))
        st.toggle(
            "Word–word edges",
            **widgets.controlled(
                "word_edges_widget", word_edges, lambda on: state.put(word_edges=1 if on else None)
            ),
        )
    k = min(state.get_number("top") or (3 if state.presenting() else 6), MOST_K)
    return telling_scene(graph, labels, selection.colours, k, by, word_edges)


def _usual_labels(selection: Selection, graph: LabelGraph) -> list[int]:
    """The largest labels, of which no two share a colour."""
    largest_first = (-graph.counts.sum(axis=0)).argsort().tolist()
    by_colour = {selection.colours[graph.labels[place]]: place for place in reversed(largest_first)}
    return sorted(sorted(by_colour.values(), key=largest_first.index)[:USUAL_LABELS])


def _document_scene(selection: Selection, graph: LabelGraph) -> Scene:
    with widgets.row(wrap=False):
        picker.controls(selection)
    text = picker.open_document(selection).text
    return document_label_scene(graph, text, selection.colours, state.get_number("words") or 20)


def _details(selection: Selection, graph: LabelGraph, word: str, label: str) -> None:
    if not graph.knows(word):
        plain.notice(
            f"“{plain.shortened(word, 60)}” is not in this run's vocabulary, so it has no edges."
            if word
            else "This text has no word that the run knows."
        )
        return
    profile, colours = graph.profile(word), selection.colours
    label = label if label in graph.labels else str(profile.score.idxmax())
    total, edge = int(profile.documents.sum()), profile.loc[label]
    counts = profile.documents[profile.documents > 0].sort_values(ascending=False)
    shares = [(str(name), count / total) for name, count in counts.items()]
    with st.container(border=True):
        st.html(
            plain.html("<div><b>{}</b> is in {}</div>", word, counted(total, "training document"))
            + plain.bars(shares, colours, 5, lambda share: f"{share * total:,.0f}")
        )
    with st.container(border=True, key="evidence"):
        numbers = [
            ("Documents with both", f"{edge.documents:,.0f} of {total:,}"),
            ("Edge Q, from the counts", f"{edge.Q:.2f}"),
            ("Score S, from training", f"{edge.score:+.2f}"),
        ]
        st.html(
            plain.html("<div><b>{}</b> – {}</div>", word, plain.chip(label, colours))
            + plain.facts(numbers)
        )
        if selection.has_documents:
            _evidence(selection, word, label)
            if edge.documents > EXAMPLES:
                plain.caption(f"{EXAMPLES} of the {edge.documents:,.0f} documents.")
        else:
            plain.caption("Fetch or add the dataset to see the documents themselves.")


def _evidence(selection: Selection, word: str, label: str) -> None:
    dataset = selection.dataset
    for row, token in evidence(dataset, word, label, most=EXAMPLES):
        text = dataset.frame.text.iloc[row]
        reach = CONTEXT_CHARACTERS if word.isascii() else CONTEXT_CHARACTERS // 3
        before, after = (
            text[max(0, token.start - reach) : token.start],
            text[token.end : token.end + reach],
        )
        marked = plain.tinted(text[token.start : token.end], selection.colours[label], 0.7)
        with widgets.row(wrap=False, gap="xsmall"):
            st.html(
                plain.html(
                    '<div style="font-size:0.87rem" dir="auto">…{}{}{}…</div>',
                    before,
                    marked,
                    after,
                )
            )
            if st.button(
                "",
                icon=":material/arrow_forward:",
                key=f"evidence_{row}",
                help="Open its graph",
                type="tertiary",
            ):
                state.open_document(row)
                state.go("document", word=word, pane=None)
