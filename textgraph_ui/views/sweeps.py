"""Sweeps over one setting, and the one-click test of whether the graph helps."""

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from textgraph_core.analysis.comparison import graph_verdict
from textgraph_core.builders.document import EDGE_CONTROLS
from textgraph_core.models import MODELS, model_class
from textgraph_core.runs.records import Request, Value
from textgraph_core.trainers import sweeps
from textgraph_core.trainers.sweeps import GRAPH_TEST, USUAL_VALUES, Sweep, SweepResults
from textgraph_ui import charts, empty_states, plain, state, store, widgets
from textgraph_ui.colours import ACCENT, GREY
from textgraph_ui.selection import Selection, distinct
from textgraph_ui.views.train_form import pick_model, setting_label

GRAPH_TEST_SEEDS = 3
CONTROL_NAMES: dict[Value, str] = {
    "real": "Its graph",
    "none": "No edges",
    "shuffled": "Shuffled edges",
}


def sweep_view(selection: Selection) -> None:
    if not empty_states.has_documents(selection):
        return
    with widgets.row(vertical_alignment="bottom"):
        model = pick_model(
            "swept",
            [name for name in MODELS if USUAL_VALUES.keys() & model_class(name).Settings.options()],
            width=340,
        )
        options = model_class(model).Settings.options()
        setting = widgets.select(
            "Setting",
            "over",
            {name: setting_label(name) for name in USUAL_VALUES if name in options},
            width=200,
        )
        written = st.text_input(
            "Values",
            ", ".join(f"{value:g}" for value in USUAL_VALUES[setting]),
            key=f"values {setting}",
        )
        seeds = st.number_input("Seeds", 1, 10, 2, width=130)
        if st.button("Start the sweep", type="primary"):
            _start(selection, model, setting, sweeps.parse_values(options[setting], written), seeds)
    _latest(selection, graph_test=False)


def graph_test_view(selection: Selection) -> None:
    if not empty_states.has_documents(selection):
        return
    with widgets.row(vertical_alignment="bottom"):
        model = pick_model(
            "tested",
            [name for name in MODELS if GRAPH_TEST in model_class(name).Settings.options()],
            width=340,
        )
        if st.button("Find out", type="primary"):
            _start(selection, model, GRAPH_TEST, list(EDGE_CONTROLS), GRAPH_TEST_SEEDS)
    _latest(selection, graph_test=True)


def _start(selection: Selection, model: str, setting: str, values: list[Value], seeds: int) -> None:
    queue = store.queue()
    state.put(
        sweep=sweeps.queue_sweep(
            queue, selection.dataset_id, Request(model=model), setting, values, seeds
        ).id
    )
    queue.ensure_worker()


def _latest(selection: Selection, graph_test: bool) -> None:
    queue = store.queue()
    found = {
        s.id: s
        for s in sweeps.sweeps(queue)
        if s.dataset == selection.dataset_id and s.is_graph_test == graph_test
    }
    if not found:
        plain.notice(
            "This trains the model with its graph, with no edges and with shuffled edges, "
            f"{GRAPH_TEST_SEEDS} seeds each."
            if graph_test
            else "A sweep trains a run for each value and seed. The chart fills in as they finish."
        )
        return
    with widgets.row():
        captions = {
            s.id: f"{model_class(s.request.model).title} by {s.setting}, "
            f"{s.created.astimezone():%d %b %H:%M}"
            for s in found.values()
        }
        sweep = found[
            widgets.select(
                "Sweep", "sweep", distinct(captions), label_visibility="collapsed", width=340
            )
        ]
        with st.popover("Delete", key=f"delete_{sweep.id}"):
            st.button(
                "Stop it and delete its runs", on_click=sweeps.delete_sweep, args=(queue, sweep)
            )
    active = bool(_pending(sweep))
    st.fragment(_results, run_every=1 if active else None)(selection, sweep, active)


def _pending(sweep: Sweep) -> int:
    return sum(
        job.request.sweep == sweep.id and job.state in ("queued", "running")
        for job in store.queue().jobs()
    )


def _results(selection: Selection, sweep: Sweep, was_active: bool) -> None:
    queue, pending = store.queue(), _pending(sweep)
    if was_active and not pending:
        st.rerun()
    results = sweeps.sweep_results(sweep, queue.workspace.runs())
    done, complete = len(results.runs), len(results.runs) == len(sweep.cells)
    if pending:
        queue.ensure_worker()
        st.progress(done / len(sweep.cells), f"{done} of {len(sweep.cells)} runs finished")
    elif not complete:
        plain.notice(
            f"{len(sweep.cells) - done} runs were stopped, deleted or failed. The Train page "
            "shows any failures.",
            "warning",
        )
    elif (
        sweep.is_graph_test and results.runs.test.notna().all() and results.summary.seeds.min() > 1
    ):
        plain.notice(graph_verdict(results.runs))
    if results.best is None:
        return
    if not pending and not sweep.is_graph_test:
        best = results.summary.loc[[results.best]].iloc[0]
        test = "" if pd.isna(best.test) else f" Its test accuracy is {best.test:.1%}."
        plain.notice(
            f"{setting_label(sweep.setting)} {results.best} is the best on validation, at "
            f"{best.validation:.1%}.{test}",
            "success",
        )
    point = charts.show(_figure(sweep, results), 380, "sweep", clickable=True)
    plain.caption(
        "Each dot is one seed; click it for that run's errors. Marks show the mean and its "
        "deviation over seeds."
    )
    if point and point.get("customdata"):
        state.open_dataset(selection.dataset_id, point["customdata"][0])
        state.go("errors", errors=None)


def _figure(sweep: Sweep, results: SweepResults) -> go.Figure:
    """A sweep shows validation only, so nobody chooses by test. The graph test chooses nothing."""
    split = "test" if sweep.is_graph_test and results.runs.test.notna().all() else "validation"
    values = list(dict.fromkeys(cell.value for cell in sweep.cells))
    summary = results.summary.reindex([value for value in values if value in results.summary.index])
    means = go.Scatter(
        x=[values.index(value) for value in summary.index],
        y=summary[split],
        hoverinfo="skip",
        mode="markers" if sweep.is_graph_test else "lines+markers",
        marker={"size": 12, "color": ACCENT, "symbol": "diamond"},
        error_y={"array": summary[f"{split}_deviation"].fillna(0), "color": ACCENT},
    )
    seeds = go.Scatter(
        x=[
            values.index(value) + 0.06 + 0.03 * seed
            for value, seed in zip(results.runs.value, results.runs.seed, strict=True)
        ],
        y=results.runs[split],
        mode="markers",
        marker={"size": 9, "color": GREY},
        customdata=[[run] for run in results.runs.run],
        hovertemplate="%{y:.1%}<extra></extra>",
    )
    names = [CONTROL_NAMES[value] if sweep.is_graph_test else str(value) for value in values]
    across = {
        **charts.names_axis(names),
        "range": [-0.5, len(values) - 0.5],
        "title": "" if sweep.is_graph_test else setting_label(sweep.setting),
    }
    return go.Figure(
        [means, seeds],
        {
            "xaxis": across,
            "yaxis": {
                "title": f"{split.capitalize()} accuracy",
                **charts.accuracy_axis(results.runs[split]),
            },
            "showlegend": False,
        },
    )
