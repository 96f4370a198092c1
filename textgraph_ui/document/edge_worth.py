"""What the open document's edges are worth, and the one edge that its answer hangs on."""

import streamlit as st

from textgraph_core.analysis.attribution import Pair
from textgraph_core.analysis.edge_worth import has_edges, leads, turning_edge
from textgraph_core.arrays import Floats
from textgraph_core.figures import shortened
from textgraph_core.models.base import Edits
from textgraph_core.pictures.markup import say
from textgraph_core.runs.run import Run
from textgraph_core.translation import sentences, tr
from textgraph_ui import plain, store
from textgraph_ui.document import picker
from textgraph_ui.document.picker import OpenDocument, explained


def show(opened: OpenDocument, offer_cut: bool) -> None:
    found, colours = opened.explanation(), opened.colours
    if not (has_edges(opened.run.predictor) and found.words):
        return
    both = _leads(opened.run, opened.text, opened.edits, found.label, found.against)
    with_edges, without = (round(float(lead), 2) for lead in both)
    worth = say(
        "The edges are worth {logits} logits for {label}",
        logits=plain.bold(f"{abs(with_edges - without):.2f}"),
        label=plain.chip(found.label if with_edges >= without else found.against, colours),
    )
    lead = tr(
        "The lead of {label} is {with_edges:z.2f} with them, and {without:z.2f} without.",
        label=shortened(found.label, 30),
        with_edges=with_edges,
        without=without,
    )
    mixed = tr("The encoder has mixed the words already.") * opened.run.predictor.has_encoder
    hint = tr("Logits go on growing once the probability reads 100 %.")
    st.html(
        plain.html('<div title="{}">{}</div>', hint, worth) + plain.small(sentences(lead, mixed))
    )
    if opened.is_edited or not offer_cut:
        return
    if not (turning := _turning(opened.run, opened.text, opened.edits, opened.label)):
        return
    pair, label = turning
    ends = "–".join(shortened(word, 20) for word in sorted(pair, key=opened.text.lower().find))
    st.html(
        plain.line(
            say(
                "Without {edge}, it says {label}",
                edge=plain.bold(ends),
                label=plain.chip(label, colours),
            )
        )
    )
    st.button(
        tr("Cut this edge"),
        on_click=picker.toggle_edge,
        args=(opened.edits, pair),
        type="primary",
        width="stretch",
    )


@store.cached(64)
def _leads(run: Run, text: str, edits: Edits, label: str, against: str) -> Floats:
    return leads(run.predictor, text, edits, label, against)


@store.cached(64)
def _turning(run: Run, text: str, edits: Edits, given: str | None) -> tuple[Pair, str] | None:
    return turning_edge(run.predictor, text, explained(run, text, edits, given), edits)
