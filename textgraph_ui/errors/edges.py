"""The documents that a run's edges put right, and those that they put wrong."""

import pandas as pd
import streamlit as st

from textgraph_core.analysis import findings
from textgraph_core.analysis.edge_worth import has_edges
from textgraph_core.data.dataset import Dataset
from textgraph_core.figures import counted
from textgraph_core.runs.run import Run
from textgraph_core.translation import Phrase, tr
from textgraph_ui import cores, empty_states, plain, state, store, tables, widgets
from textgraph_ui.errors.confusion import predictions_of
from textgraph_ui.selection import Selection


def show(selection: Selection) -> None:
    run = selection.run
    if not has_edges(run.predictor):
        plain.notice(
            tr("{title} has no edges between a document's own words to cut.", title=run.info.title)
        )
        return
    if not empty_states.has_documents(selection):
        return
    everything, turned = predictions_of(run, selection.dataset), _turned(run, selection.dataset)
    right, lost = int((~everything.wrong).sum()), int(turned.wrong.sum())
    gained = len(turned) - lost
    plain.text(
        tr(
            "With every edge cut, this run gets {without:,} of {total:,} right, and with its "
            "edges {with_edges:,}.",
            without=right - gained + lost,
            total=len(everything),
            with_edges=right,
        )
    )
    for column, is_wrong in zip(st.columns(2), (False, True), strict=True):
        with column:
            part = turned[turned.wrong == is_wrong]
            documents = counted(len(part), "document")
            heading = (
                tr("Edges put {documents} wrong", documents=documents)
                if is_wrong
                else tr("Edges put {documents} right", documents=documents)
            )
            st.html(plain.bold(heading))
            if len(part):
                _list(part, is_wrong)
    with widgets.row():
        plain.caption(
            tr(
                "Worth is what the edges add to the answer's lead, in logits. A run may have come "
                "to rely on its edges; a model that never had any may cope better."
            )
        )
        if st.button(tr("Train one, and compare")):
            state.go("compare", compare="graph", tested=run.predictor.lead.name)


def _list(part: pd.DataFrame, is_wrong: bool) -> None:
    worth = st.column_config.NumberColumn(tr("Worth"), format="%+.1f")
    other = {"predicted": tr("With edges")} if is_wrong else {"without": tr("Edges cut")}
    tables.documents(part, f"turned_{is_wrong}", 400, None, label=tr("Label"), **other, worth=worth)


@store.cached(4, Phrase("Cutting every edge…"))
def _turned(run: Run, dataset: Dataset) -> pd.DataFrame:
    with cores.using_all():
        return findings.turned(run, dataset)
