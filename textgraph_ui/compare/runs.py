"""Runs side by side, and two of them document by document."""

from functools import partial

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from textgraph_core.analysis.comparison import (
    PairedComparison,
    comparable_runs,
    compare_pair,
    has_fair_baseline,
    missing_recipes,
    run_table,
)
from textgraph_core.data.dataset import Dataset
from textgraph_core.data.spreadsheets import csv_bytes
from textgraph_core.figures import listed
from textgraph_core.models import BASELINE
from textgraph_core.pictures.colours import ACCENT, GREY
from textgraph_core.runs.records import Request, RunInfo
from textgraph_core.runs.run import Run
from textgraph_core.runs.workspace import Workspace
from textgraph_core.trainers.training import title_of
from textgraph_core.translation import Phrase, sentences, tr, translated
from textgraph_core.translation.terms import titled
from textgraph_ui import actions, charts, empty_states, plain, reader, state, store, tables, widgets
from textgraph_ui.queueing import start_training
from textgraph_ui.scores import flagged, run_caption
from textgraph_ui.selection import Selection, distinct


def show(selection: Selection) -> None:
    test_hash = selection.dataset.info.test_hash if selection.has_documents else None
    runs = comparable_runs(selection.runs, Workspace().runs(), test_hash)
    if runs and selection.has_documents and not has_fair_baseline(runs):
        _offer_baseline(selection)
    if not runs:
        plain.notice(
            tr(
                "There are no runs with a test score on this dataset yet. The Train page starts "
                "one."
            )
        )
        return
    table = run_table(runs)
    titles = table.run.map({run.id: translated(run.title) for run in runs})
    left, right = st.columns([1.5, 1])
    height = min(tables.ROW_PIXELS * (len(table) + 1), 320)
    with left:
        _table(table, runs, height)
    with right:
        charts.show(
            _intervals(table, titles.tolist()),
            max(height + 20, 22 * len(table) + 60, 130),
            "intervals",
            tr("Test accuracy, with 95 % intervals; grey is the baseline"),
        )
    with widgets.row():
        plain.caption(
            tr(
                "All on the same {count:,} test documents. Lines are 95 % intervals; grey is the "
                "baseline.",
                count=runs[0].test and runs[0].test.documents,
            )
        )
        widgets.download(tr("CSV, with settings"), lambda: csv_bytes(table), "runs.csv")
        _offer_recipes(selection, runs)
    caveats = {run.id: translated(sentences(*run.caveats())) for run in runs}
    for caveat, names in titles[table.caveats != ""].groupby(table.run.map(caveats)):
        plain.notice("⚠ " + translated(titled(listed(names.tolist()), str(caveat))), "warning")
    if len(runs) > 1 and empty_states.has_documents(selection):
        _pair(selection, sorted(runs, key=lambda run: list(table.run).index(run.id)))


def _offer_recipes(selection: Selection, runs: list[RunInfo]) -> None:
    wanted = missing_recipes(runs)
    if not (wanted and selection.has_documents):
        return
    with st.popover(tr("Add the other recipe")):
        plain.caption(tr("The tuned recipe is ours. The other has the source's own settings."))
        for request in wanted:
            actions.button(
                tr("Train {title}", title=title_of(request)),
                partial(start_training, selection.dataset_id, request),
                f"recipe_{request.model}_{request.recipe}_{selection.dataset_id}",
            )


def _offer_baseline(selection: Selection) -> None:
    queue, request = store.queue(), Request(model=BASELINE)
    wanted = (selection.dataset_id, BASELINE)
    jobs = [job for job in queue.jobs() if (job.dataset, job.request.model) == wanted]
    selection.catch_up()

    def wait(job_id: str) -> None:
        current = queue.read(job_id)
        if current is None or not current.is_pending:
            st.rerun()
        queue.ensure_worker()
        plain.notice(tr("The TF-IDF baseline is being trained, and will appear here."))

    if job := next((job for job in jobs if job.is_pending), None):
        reader.fragment(wait, 1)(job.id)
        return
    with widgets.row():
        plain.notice(
            sentences(tr("The baseline failed."), jobs[-1].message)
            if jobs
            else tr("A score means little without the TF-IDF baseline, which has no graph.")
        )
        actions.button(
            tr("Train the baseline"),
            partial(start_training, selection.dataset_id, request, watch=False),
            f"baseline_{selection.dataset_id}",
            type="primary",
        )


def _table(table: pd.DataFrame, runs: list[RunInfo], height: int) -> None:
    columns = {
        "name": tr("Run"),
        "accuracy": tables.share_column(tr("Accuracy")),
        "interval": tr("95 % interval"),
        "macro_f1": tables.share_column(tr("Macro-F1")),
    }
    if table.accuracy_on_original_labels.notna().any():
        columns["accuracy_on_original_labels"] = tables.share_column(tr("Original labels"))
    columns |= {
        "seconds": st.column_config.NumberColumn(tr("Time"), format="%.1f s"),
        "megabytes": st.column_config.NumberColumn(tr("Size"), format="%.1f MB"),
    }
    shares = ["accuracy", "macro_f1", "low", "high", "accuracy_on_original_labels"]
    shown = table.assign(**{name: 100 * table[name].astype(float) for name in shares})
    shown["interval"] = [
        f"{low:.1f}–{high:.1f}" for low, high in zip(shown.low, shown.high, strict=True)
    ]
    shown["name"] = shown.run.map({run.id: flagged(run) for run in runs})
    clicked = tables.clicked_row(
        shown.set_index("run")[list(columns)], "compared", column_config=columns, height=height
    )
    if clicked is not None:
        workspace = Workspace()
        state.go_to_run(workspace.home_of(store.run(clicked).info, workspace.datasets()), clicked)


def _intervals(table: pd.DataFrame, titles: list[str]) -> go.Figure:
    traces = [
        go.Scatter(
            x=[run.accuracy],
            y=[place],
            mode="markers",
            hoverinfo="skip",
            marker={"size": 10, "color": GREY if run.model == BASELINE else ACCENT},
            error_x={
                "array": [run.high - run.accuracy],
                "arrayminus": [run.accuracy - run.low],
                "width": 0,
                "color": GREY if run.model == BASELINE else ACCENT,
            },
        )
        for place, (_, run) in enumerate(table.iterrows())
    ]
    names = {**charts.names_axis(titles, 28), "range": [len(table) - 0.5, -0.5]}
    return go.Figure(
        traces,
        {"xaxis": {"tickformat": ".1~%", "showgrid": True}, "yaxis": names, "showlegend": False},
    )


def _pair(selection: Selection, runs: list[RunInfo]) -> None:
    st.html(plain.bold(tr("Where two runs disagree")))
    captions = distinct({run.id: run_caption(run) for run in runs})
    with widgets.row():
        first = widgets.select(
            tr("First run"), "first", captions, label_visibility="collapsed", width=280
        )
        rest = sorted(
            (run for run in runs if run.id != first), key=lambda run: run.model != BASELINE
        )
        second = widgets.select(
            tr("Second run"),
            "second",
            {run.id: captions[run.id] for run in rest},
            label_visibility="collapsed",
            width=280,
        )
        pair = _compared(store.run(first), store.run(second), selection.dataset)
        counts = tr(
            "Only the first is right on {first:,}, only the second on {second:,}.",
            first=pair.only_first_right,
            second=pair.only_second_right,
        )
        plain.text(sentences(counts, pair.verdict))
    # The document is this version's, so only a run of this version can be the selected one.
    own = [run.id for run in selection.runs]
    shown = next((run for run in (first, second) if run in own), selection.run_id)
    tables.documents(
        pair.disagreements,
        "disagreements",
        215,
        opens={"pane": "models", "pair": f"{first},{second}", "run": shown, "reach": None},
        label=tr("Label"),
        first=tr("First says"),
        second=tr("Second says"),
    )


@store.cached(8, Phrase("Comparing…"))
def _compared(first: Run, second: Run, dataset: Dataset) -> PairedComparison:
    return compare_pair(first, second, dataset)
