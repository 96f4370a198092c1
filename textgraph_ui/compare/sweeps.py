"""Sweeps over one setting, and the one-click test of whether the graph helps."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from textgraph_core.analysis.sweep_conclusions import best_value, graph_test
from textgraph_core.builders.settings import EDGE_CONTROLS
from textgraph_core.data.dataset import Dataset
from textgraph_core.models import DEFAULT_MODEL, MODELS, Family, entry_of
from textgraph_core.pictures.colours import ACCENT, GREY
from textgraph_core.reports.sweep import controls_of, shown_split, sweep_table
from textgraph_core.runs.records import Request, Value
from textgraph_core.runs.workspace import Workspace
from textgraph_core.settings import Option
from textgraph_core.trainers import sweeps
from textgraph_core.trainers.sweeps import GRAPH_TEST, OFFERED, Sweep, SweepResults
from textgraph_core.trainers.training import settings_of, title_of
from textgraph_core.translation import Phrase, clauses, sentences, tr, translated
from textgraph_core.translation.terms import capitalised, setting_name, term
from textgraph_ui import actions, charts, empty_states, plain, reader, saving, state, store, widgets
from textgraph_ui.actions import Done
from textgraph_ui.model_picker import pick_model, pick_recipe
from textgraph_ui.selection import Selection, distinct
from textgraph_ui.train.costs import cost_of

GRAPH_TEST_SEEDS = 3
CONTROL_NAMES: dict[Value, str] = {
    "real": Phrase("Its graph"),
    "none": Phrase("No edges"),
    "shuffled": Phrase("Shuffled edges"),
}


def sweep_view(selection: Selection) -> None:
    if empty_states.has_documents(selection):
        _sweep_form(selection)
    if found := _sweeps_of(selection, graph_tests=False):
        _chosen(selection, found)
    else:
        plain.notice(
            tr("A sweep trains a run for each value and seed. The chart fills in as they finish.")
        )


def graph_test_view(selection: Selection) -> None:
    has_documents = empty_states.has_documents(selection)
    tests = _sweeps_of(selection, graph_tests=True)
    with widgets.row(vertical_alignment="bottom"):
        model = pick_model(
            "tested",
            [name for name in MODELS if GRAPH_TEST in MODELS[name].settings.options()],
            first=tests[0].request.model if tests else DEFAULT_MODEL,
            width=340,
        )
        request = _request(model)
        actions.button(
            tr("Find out"),
            partial(_start, selection, request, GRAPH_TEST, EDGE_CONTROLS, GRAPH_TEST_SEEDS),
            f"test_{_key(request)}_{selection.dataset_id}",
            type="primary",
            disabled=not has_documents,
        )
    if found := [test for test in tests if test.request.model == model]:
        _chosen(selection, found)
    else:
        plain.notice(
            tr(
                "This trains {title} on {dataset} with its graph, with no edges and with shuffled "
                "edges, {seeds} seeds each.",
                title=title_of(request),
                dataset=selection.dataset_name,
                seeds=GRAPH_TEST_SEEDS,
            )
        )
    plain.caption(controls_of(request))
    if has_documents and (cost := cost_of(settings_of(request), selection.dataset, "cpu")):
        plain.caption(sentences(cost, tr("Later runs reuse the encoded texts.")))


def _sweep_form(selection: Selection) -> None:
    with widgets.row(vertical_alignment="bottom"):
        models = [
            name for name, entry in MODELS.items() if entry.settings.options().keys() & OFFERED
        ]
        model = pick_model("swept", models, width=340)
        options, recipe_and_graph = (
            entry_of(model).settings.options(),
            st.container(width="content"),
        )
        captions = {name: options[name].title for name in OFFERED if name in options}
        setting = widgets.select(tr("Setting"), "over", captions, width=150)
        with recipe_and_graph, widgets.row(vertical_alignment="bottom", width="content"):
            request = _request(model, swept=setting)
        written = values_field(options[setting])
        seeds = widgets.number(tr("Seeds"), 2, 1, key="sweep_seeds", width=80) or 0
        key = f"sweep_{_key(request)}_{setting}_{selection.dataset_id}"
        if st.button(tr("Start the sweep"), key=key, type="primary"):
            values = partial(sweeps.parse_values, options[setting], written)
            actions.submit(lambda: _start(selection, request, setting, values(), seeds))


def values_field(option: Option, **layout: Any) -> str:
    usual = ", ".join(
        f"{v:g}" if isinstance(v, float) else str(v) for v in sweeps.usual_values(option)
    )
    return st.text_input(tr("Values"), usual, key=f"values {option.name} {usual}", **layout)


def _request(model: str, swept: str = GRAPH_TEST) -> Request:
    """The recipe, and the encoder, and the graph unless the `swept` setting decides that."""
    entry = entry_of(model)
    request = Request(model=model, paper=pick_recipe(entry))
    if entry.family is not Family.DOCUMENT_GRAPH:
        return request
    for setting in ("encoder",) if swept in ("graph", "window", "k") else ("graph", "encoder"):
        option = entry.settings.options()[setting]
        offered = {name: term(name) for name in (option.default, *option.offered)}
        value = widgets.select(
            translated(option.title), f"{setting}_of_{model}", offered, width=140
        )
        request.settings |= {setting: value} if value != option.default else {}
    return request


def _key(request: Request) -> str:
    return "_".join(
        [request.model, *["paper"] * request.paper, *map(str, request.settings.values())]
    )


def _start(
    selection: Selection, request: Request, setting: str, values: Sequence[Value], seeds: int
) -> Done:
    sweep = sweeps.submit_sweep(
        store.queue(), selection.dataset_id, request, setting, values, seeds
    )
    message = tr(
        "{name} on {dataset}: {count} runs are queued.",
        name=_name(sweep),
        dataset=selection.dataset_name,
        count=len(sweep.cells),
    )
    return Done(message, partial(state.put, sweep=sweep.id))


def _delete(sweep: Sweep) -> Done:
    if not sweeps.delete_sweep(store.queue(), sweep):
        return Done(tr("{name} was deleted already.", name=_name(sweep)), kind="info")
    return Done(tr("Deleted {name} and its runs.", name=_name(sweep)))


def _name(sweep: Sweep) -> str:
    return tr("{model} by {setting}", model=sweep.model_name, setting=setting_name(sweep.setting))


def _sweeps_of(selection: Selection, graph_tests: bool) -> list[Sweep]:
    return [
        sweep
        for sweep in sweeps.sweeps(Workspace())
        if sweep.dataset == selection.dataset_id and sweep.is_graph_test == graph_tests
    ]


def _chosen(selection: Selection, found: list[Sweep]) -> None:
    captions = distinct({s.id: clauses(_name(s), reader.moment(s.created)) for s in found})
    with widgets.row(vertical_alignment="bottom"):
        chosen = widgets.select(tr("Results shown"), "sweep", captions, width=340)
        sweep = next(sweep for sweep in found if sweep.id == chosen)
        actions.confirm(
            tr("Delete"),
            [
                tr(
                    "Delete {name}, with its {count} runs?",
                    name=captions[chosen],
                    count=len(sweep.cells),
                )
            ],
            tr("Stop it and delete its runs"),
            partial(_delete, sweep),
            f"delete_sweep_{sweep.id}",
        )
    active = bool(_pending(sweep))
    reader.fragment(_results, 1 if active else None)(selection, sweep, active)


def _pending(sweep: Sweep) -> int:
    return sum(job.request.sweep == sweep.id for job in store.queue().pending())


def _results(selection: Selection, sweep: Sweep, was_active: bool) -> None:
    queue, pending = store.queue(), _pending(sweep)
    if was_active and not pending:
        st.rerun()
    results = sweeps.sweep_results(sweep, queue.workspace.runs())
    done = len(results.runs)
    if pending:
        queue.ensure_worker()
        st.progress(
            done / len(sweep.cells),
            tr("{done} of {total} runs finished", done=done, total=len(sweep.cells)),
        )
    elif done < len(sweep.cells):
        plain.notice(
            tr(
                "{count} of {total} runs are missing, so there is no verdict. The Train page "
                "shows any failures; a command may still be training them.",
                count=len(sweep.cells) - done,
                total=len(sweep.cells),
            ),
            "warning",
        )
    elif selection.has_documents:
        headline, rest = _conclusion(sweep.id, selection.dataset, sweep, results)
        plain.notice(plain.line(headline and plain.bold(headline), rest))
    if not done:
        return
    if (point := charts.click_on("sweep")) and point.get("customdata"):
        state.go_to_run(selection.dataset_id, point["customdata"][0])
    charts.show(_figure(sweep, results), 330, "sweep", _name(sweep), clickable=True)
    with widgets.row(key="under sweep", wrap=False):
        plain.caption(tr("Click a seed's dot for that run's errors."))
        saving.printed_files(sweep_table(sweep, results), "sweep", type="tertiary")


@store.cached(8)
def _conclusion(
    sweep_id: str, dataset: Dataset, _sweep: Sweep, _results: SweepResults
) -> tuple[str, str]:
    """Its headline, if it has one, and the rest."""
    if _sweep.is_graph_test:
        tested = graph_test(_sweep.runs, Workspace(), dataset, _sweep.model_name)
        return tested.headline, tested.evidence
    leading = best_value(_sweep.runs, Workspace(), dataset, _sweep.model_name, _sweep.setting)
    best, test = _results.best[0], _results.summary.test[_results.best].iloc[0]
    tested_at = (
        ""
        if pd.isna(test)
        else Phrase("At {value}, the test accuracy is {accuracy:.1%}.", value=best, accuracy=test)
    )
    return "", sentences(leading, tested_at)


def _figure(sweep: Sweep, results: SweepResults) -> go.Figure:
    split = shown_split(sweep, results)
    values, summary = sweep.values, results.summary
    means = go.Scatter(
        x=[values.index(value) for value in summary.index],
        y=summary[split],
        name=tr("mean, and deviation over seeds"),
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
        name=tr("one seed"),
        mode="markers",
        marker={"size": 9, "color": GREY},
        customdata=[[run] for run in results.runs.run],
        hovertemplate="%{y:.1%}<extra></extra>",
    )
    names = [CONTROL_NAMES.get(value, term(str(value))) for value in values]
    across = {
        **charts.names_axis(names),
        "range": [-0.5, len(values) - 0.5],
        "title": ""
        if sweep.is_graph_test
        else translated(entry_of(sweep.request.model).settings.options()[sweep.setting].title),
    }
    return go.Figure(
        [means, seeds],
        {
            "xaxis": across,
            "yaxis": {
                "title": tr("{split} accuracy", split=capitalised(term(split))),
                **charts.accuracy_axis(results.runs[split]),
            },
        },
    )
