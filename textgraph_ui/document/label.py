"""Correcting the open document's label, where a person has just noticed that it is wrong."""

import streamlit as st
from markupsafe import Markup

from textgraph_core.data.review import Decision, decide
from textgraph_core.pictures.markup import say
from textgraph_core.runs.workspace import Workspace
from textgraph_core.translation import tr
from textgraph_ui import plain, widgets
from textgraph_ui.document.picker import OpenDocument
from textgraph_ui.review import review_saving


def control(opened: OpenDocument) -> None:
    if opened.row is None or opened.label is None:
        return
    dataset, given = opened.selection.dataset, opened.label
    place = dataset.frame.place[opened.row]

    def correct(label: str) -> None:
        decision = None if label == given else Decision(was=given, label=label)
        decide(Workspace(), dataset, "labels", {place: decision})

    with st.popover(tr("Label"), key="label_menu"), st.container(width=320):
        key = f"label of {dataset.info.id} {place}"
        value = _corrected(opened) or given
        labels = sorted({*dataset.label_counts(), value})
        st.selectbox(tr("Correct label"), labels, **widgets.controlled(key, value, correct))
        st.caption(tr("It waits with your other decisions, under Errors › Doubtful labels."))
        review_saving.button(opened.selection)


def correction(opened: OpenDocument) -> Markup:
    label = _corrected(opened)
    return say("to become {label}", label=plain.chip(label, opened.colours)) if label else Markup()


def _corrected(opened: OpenDocument) -> str | None:
    changes = review_saving.pending(opened.selection.dataset)
    return None if opened.row is None else changes.labels.get(opened.row)
