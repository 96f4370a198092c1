"""Labels that may be wrong, and correcting them into a new version of the dataset."""

from functools import partial

import pandas as pd
import streamlit as st

from textgraph_core.analysis.doubtful_labels import cross_validated, doubtful_labels
from textgraph_core.data.dataset import Dataset
from textgraph_core.data.versions import correct_labels
from textgraph_core.figures import counted, percent
from textgraph_core.runs.run import Run
from textgraph_ui import actions, empty_states, plain, state, store, widgets
from textgraph_ui.actions import Done
from textgraph_ui.queueing import retrain_on
from textgraph_ui.selection import Selection

PAGE = 5


def show(selection: Selection) -> None:
    if not empty_states.has_documents(selection):
        return
    dataset = selection.dataset
    # By row. They outlast a visit to a document's graph, and a change of run.
    corrections: dict[int, str] = st.session_state.setdefault(
        f"corrections_{dataset.info.hash}", {}
    )
    with widgets.row():
        part = widgets.switch("part", {"held-out": "Test and validation", "train": "Training"})
        training = part == "train"
        judge = "the baseline, cross-validated" if training else "this run"
        plain.caption(
            f"The least believable label first, judged by {judge}: never by a model that "
            "trained on it."
        )
        actions.button(
            f"Save {counted(len(corrections), 'correction')} and retrain",
            partial(_save, dataset, corrections, selection.run),
            f"correct_for_{selection.run_id}",
            type="primary",
            disabled=not corrections,
        )

    table = doubtful_labels(
        _cross_validated(dataset) if training else selection.run.probabilities, dataset
    )
    if table.empty:
        plain.notice("Every label here agrees with the prediction.", "success")
        return
    pages = -(-len(table) // PAGE)
    page = min(state.get_number("page") or 0, pages - 1)
    labels = sorted({*dataset.label_counts(), *selection.run.info.labels})
    for row in table.index[page * PAGE : (page + 1) * PAGE]:
        _case(selection, int(row), table.loc[row], labels, corrections)
    with widgets.row():
        st.button("Previous", disabled=page == 0, on_click=lambda: state.put(page=page - 1))
        st.button("Next", disabled=page == pages - 1, on_click=lambda: state.put(page=page + 1))
        plain.caption(
            f"{page * PAGE + 1}–{min((page + 1) * PAGE, len(table))} of {len(table):,}. "
            "Corrections go into a new version with the same split."
        )


def _save(dataset: Dataset, corrections: dict[int, str], run: Run) -> Done:
    done = retrain_on(correct_labels(dataset, corrections), run)
    corrections.clear()
    return done


def _case(
    selection: Selection, row: int, case: pd.Series, labels: list[str], corrections: dict[int, str]
) -> None:
    def correct(label: str) -> None:
        corrections[row] = label
        if label == case.label:
            del corrections[row]

    given, guess = (plain.chip(name, selection.colours) for name in (case.label, case.predicted))
    with widgets.row(border=True, wrap=False, key=f"case_{row}"):
        st.html(
            plain.html(
                '<div dir="auto" class="tg-clamp" title="{}">{}</div>',
                plain.shortened(case.text, 1500),
                plain.shortened(case.text, 240),
            )
            + plain.small(
                plain.html(
                    "Labelled {} ({}), but looks like {} ({})",
                    given,
                    percent(case.label_confidence),
                    guess,
                    percent(case.confidence),
                )
            )
        )
        value = corrections.get(row, case.label)
        st.selectbox(
            "Correct label",
            labels,
            label_visibility="collapsed",
            width=210,
            **widgets.controlled(f"correct_{row}", value, correct),
        )
        if st.button("Graph", key=f"open_{row}"):
            state.open_document(row)
            state.go("document", pane=None)


@store.cached(2, "Cross-validating the training split…")
def _cross_validated(dataset: Dataset) -> pd.DataFrame:
    return cross_validated(dataset, store.training_index(dataset))
