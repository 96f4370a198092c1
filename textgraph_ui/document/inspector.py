"""The selected word or edge: its score, the model's own numbers for it, and its removal."""

import streamlit as st
from markupsafe import Markup

from textgraph_core.analysis.attribution import pair_of
from textgraph_core.analysis.model_view import WordInternals, internals
from textgraph_core.figures import shortened
from textgraph_core.pictures.markup import say
from textgraph_core.pictures.scene import Scene
from textgraph_core.translation import tr
from textgraph_ui import plain
from textgraph_ui.document import picker
from textgraph_ui.document.picker import OpenDocument

SENDERS = 4


def show(opened: OpenDocument, scene: Scene) -> bool:
    """Whether anything is selected."""
    if not (scene.selected or scene.selected_edge):
        return False
    words = {scene.selected} if scene.selected else set(scene.selected_edge or ())
    inside = internals(opened.run.predictor.lead, opened.text, opened.edits, words)
    with st.container(border=True, key="inspector"):
        if scene.selected:
            _word(opened, scene.selected, inside)
        elif scene.selected_edge:
            _edge(opened, scene.selected_edge, inside)
    return True


def _word(opened: OpenDocument, word: str, inside: WordInternals) -> None:
    removed = word in opened.edits.removed
    own = [(name, f"{value:.2f}") for name, value in inside.words.get(word, {}).items()]
    senders = {sender: values for (sender, _), values in inside.edges.items()}
    strongest = sorted(senders, key=lambda sender: -list(senders[sender].values())[-1])[:SENDERS]
    st.html(
        _heading(opened, word, None if removed else opened.explanation().words.get(word, 0.0))
        + plain.facts(own)
        + _edge_facts({tr("from {sender}", sender=sender): senders[sender] for sender in strongest})
        + plain.small(
            tr("The strongest {count} of {total} senders.", count=SENDERS, total=len(senders))
            * (len(senders) > SENDERS)
        )
    )
    caption = tr("Put the word back") if removed else tr("Remove this word")
    st.button(caption, on_click=picker.toggle_word, args=(opened.edits, word), width="stretch")


def _edge(opened: OpenDocument, pair: tuple[str, str], inside: WordInternals) -> None:
    cut = pair_of(*pair) in opened.edits.cut
    both_ways = {
        tr("{sender} to {receiver}", sender=a, receiver=b): inside.edges[a, b]
        for a, b in (pair, pair[::-1])
        if (a, b) in inside.edges
    }
    score = None if cut else opened.explanation().edges.get(pair_of(*pair), 0.0)
    st.html(_heading(opened, " – ".join(pair), score) + _edge_facts(both_ways))
    caption = tr("Put the edge back") if cut else tr("Remove this edge")
    st.button(caption, on_click=picker.toggle_edge, args=(opened.edits, pair), width="stretch")


def _heading(opened: OpenDocument, name: str, score: float | None) -> Markup:
    title = plain.bold(shortened(name, 60))
    if score is None:
        return plain.line(say("{name} is removed.", name=title))
    found = opened.explanation()
    towards = plain.chip(found.label if score >= 0 else found.against, opened.colours)
    push = say(
        "{name} pushes {score:.2f} towards {label} in the end",
        name=title,
        score=abs(score),
        label=towards,
    )
    hint = tr("Scores are {method}.", method=found.method)
    return plain.html('<div class="tg-text" title="{}">{}</div>', hint, push)


def _edge_facts(edges: dict[str, dict[str, float]]) -> Markup:
    header = [tr("Messages"), *next(iter(edges.values()))] if edges else []
    rows = [
        (shortened(name, 30), *(f"{value:.2f}" for value in values.values()))
        for name, values in edges.items()
    ]
    return plain.facts(rows, header)
