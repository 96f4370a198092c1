"""Models by datasets by seeds, trained in the background."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from textgraph_core.figures import counted, listed
from textgraph_core.models import BASELINE, MAIN_MODELS, MODELS, model_groups
from textgraph_core.reports.table import SCORES, score_table
from textgraph_core.runs.records import Request
from textgraph_core.runs.workspace import Workspace
from textgraph_core.trainers import sweeps
from textgraph_core.trainers.jobs import Job
from textgraph_core.trainers.sweeps import GRAPH_TEST, OFFERED
from textgraph_core.trainers.table_rows import PDGCN_TABLES, varied, with_recipes
from textgraph_core.trainers.tables import (
    Table,
    delete_table,
    plan_table,
    stop_table,
    submit_table,
    tables,
)
from textgraph_core.translation import Phrase, clauses, joined, sentences, tr
from textgraph_core.translation.terms import titled
from textgraph_ui import actions, plain, reader, saving, state, store, widgets
from textgraph_ui.actions import Done
from textgraph_ui.compare.sweeps import values_field
from textgraph_ui.selection import Selection, distinct
from textgraph_ui.tables import clicked_cell

OWN_ROWS = "own"
RECIPES = {"tuned": Phrase("Tuned"), "paper": Phrase("The sources'"), "both": Phrase("Both")}


def show(selection: Selection) -> None:
    _form(selection)
    if found := tables(Workspace()):
        _chosen(found)
    else:
        plain.notice(
            tr(
                "A table trains each row on each dataset, and fills in as the runs finish. A run "
                "that an earlier table has is not trained again."
            )
        )


def _form(selection: Selection) -> None:
    names = distinct({info.id: info.name for info in Workspace().datasets()})
    presets = {
        str(n): tr("PDGCN's table {number}: {about}", number=n, about=one.about)
        for n, one in PDGCN_TABLES.items()
    }
    with widgets.row(vertical_alignment="bottom", wrap=False):
        chosen = widgets.several(
            tr("Columns"),
            names,
            default=[selection.dataset_id] * selection.has_documents,
            key=f"columns {selection.dataset_id}",
        )
        preset = widgets.select(
            tr("Rows"), "rows", {OWN_ROWS: tr("My own choice"), **presets}, width=290
        )
        recipe = widgets.select(tr("Recipe"), "recipes", RECIPES, width=140)
        seeds = widgets.number(tr("Seeds"), 3, 1, key="table_seeds", width=80) or 0
        is_pressed = st.button(tr("Start the table"), type="primary")
    rows = _own_rows() if preset == OWN_ROWS else lambda: PDGCN_TABLES[int(preset)].rows
    if is_pressed:
        recipes = partial(with_recipes, paper=recipe != "tuned", tuned=recipe == "both")
        actions.submit(lambda: _start(chosen, recipes(rows()), seeds))


def _own_rows() -> Callable[[], list[Request]]:
    """The values are only read on a click, which then says what is wrong with them."""
    with widgets.row(vertical_alignment="bottom", wrap=False):
        models = widgets.several(
            tr("Models"),
            {name: MODELS[name].title for group in model_groups().values() for name in group},
            default=[*MAIN_MODELS, BASELINE],
            key="table_models",
            persist_state="session",
        )
        rows = [Request(model=model) for model in models]
        known = {n: o for m in reversed(models) for n, o in MODELS[m].settings.options().items()}
        captions = {name: known[name].title for name in (GRAPH_TEST, *OFFERED) if name in known}
        setting = widgets.select(
            tr("A row for each"), "each", {"model": tr("Model"), **captions}, width=170
        )
        if setting == "model":
            return lambda: rows
        written = values_field(known[setting], width=240)
    return lambda: varied(rows, setting, sweeps.parse_values(known[setting], written))


def _start(dataset_ids: list[str], rows: list[Request], seeds: int) -> Done:
    workspace = Workspace()
    return _resume(plan_table(workspace, list(map(workspace.dataset, dataset_ids)), rows, seeds))


def _resume(table: Table) -> Done:
    waiting = submit_table(store.queue(), table)
    message = tr("{name}: {runs} to train.", name=_name(table), runs=counted(waiting, "run"))
    return Done(message, partial(state.put, table=table.id))


def _stop(table: Table) -> Done:
    stop_table(store.queue(), table)
    return Done(tr("Stopped {name}. Its finished runs are kept.", name=_name(table)))


def _delete(table: Table) -> Done:
    if not delete_table(store.queue(), table):
        return Done(tr("{name} was deleted already.", name=_name(table)), kind="info")
    return Done(tr("Deleted {name}.", name=_name(table)))


def _name(table: Table) -> str:
    names = listed([dataset.name for dataset in table.datasets], 2)
    return tr("{rows} on {datasets}", rows=counted(len(table.rows), "row"), datasets=names)


def _jobs_of(table: Table) -> list[Job]:
    own = {one.id for one in table.planned}
    return [job for job in store.queue().jobs() if job.id in own]


def _chosen(found: list[Table]) -> None:
    captions = distinct({t.id: clauses(_name(t), reader.moment(t.created)) for t in found})
    with widgets.row():
        chosen = widgets.select(
            tr("Table shown"), "table", captions, width=380, label_visibility="collapsed"
        )
        table = next(table for table in found if table.id == chosen)
        measures = {name: measure for name, (measure, _) in SCORES.items()}
        score = widgets.select(
            tr("Score"), "score", measures, width=190, label_visibility="collapsed"
        )
        is_active = any(job.is_pending for job in _jobs_of(table))
        if is_active:
            actions.button(tr("Stop"), partial(_stop, table), f"stop_{table.id}")
        elif table.missing(Workspace()):
            actions.button(
                tr("Go on"), partial(_resume, table), f"resume_{table.id}", type="primary"
            )
        actions.confirm(
            tr("Delete"),
            [
                tr(
                    "Delete {name}, with the runs that no other table has?",
                    name=captions[chosen],
                )
            ],
            tr("Delete it and its runs"),
            partial(_delete, table),
            f"delete_{table.id}",
        )
    reader.fragment(_results, 2 if is_active else None)(table, score, is_active)


def _results(table: Table, score: str, was_active: bool) -> None:
    workspace, jobs = Workspace(), _jobs_of(table)
    is_active = any(job.is_pending for job in jobs)
    if was_active and not is_active:
        st.rerun()
    failed = [titled(job.byline, job.message) for job in jobs if not job.is_pending]
    scores, total = score_table(table, workspace, score), len(table.planned)
    if is_active:
        store.queue().ensure_worker()
        done = total - len(table.missing(workspace))
        st.progress(done / total, tr("{done} of {total} runs finished", done=done, total=total))
    if failed:
        plain.notice(
            sentences(tr("{runs} failed.", runs=counted(len(failed), "run")), failed[0]),
            "error",
        )
    shown = scores.frame()
    clicked = clicked_cell(shown, f"scores {table.id}", height=380)
    with widgets.row(key="under table", wrap=False):
        plain.caption(sentences(scores.caption, tr("Click a cell for its first seed's errors.")))
        saving.printed_files(scores, "table", type="tertiary")
    if scores.notes:
        with st.expander(tr("{notes} from the runs", notes=counted(len(scores.notes), "note"))):
            plain.text(joined(scores.notes, "\n"))
    if clicked and (across := list(shown.columns).index(clicked[1])):
        run_id = table.runs(clicked[0], across - 1)[0]
        if workspace.has("run", run_id):
            state.go_to_run(workspace.home_of(store.run(run_id).info, workspace.datasets()), run_id)
