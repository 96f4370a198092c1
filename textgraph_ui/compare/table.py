"""Models by datasets by seeds, trained in the background."""

from collections.abc import Callable
from functools import partial

import pandas as pd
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
from textgraph_ui import actions, plain, saving, state, store, widgets
from textgraph_ui.actions import Done
from textgraph_ui.compare.sweeps import values_field
from textgraph_ui.selection import Selection, distinct
from textgraph_ui.tables import clicked_cell

OWN_ROWS = "own"
RECIPES = {"tuned": "Tuned", "paper": "The sources'", "both": "Both"}


def show(selection: Selection) -> None:
    _form(selection)
    if found := tables(Workspace()):
        _chosen(found)
    else:
        plain.notice(
            "A table trains each row on each dataset, and fills in as the runs finish. A run that "
            "an earlier table has is not trained again."
        )


def _form(selection: Selection) -> None:
    names = distinct({info.id: info.name for info in Workspace().datasets()})
    presets = {str(n): f"PDGCN's table {n}: {one.about}" for n, one in PDGCN_TABLES.items()}
    with widgets.row(vertical_alignment="bottom", wrap=False):
        chosen = st.multiselect(
            "Columns",
            list(names),
            [selection.dataset_id] * selection.has_documents,
            names.__getitem__,
            key=f"columns {selection.dataset_id}",
        )
        preset = widgets.select("Rows", "rows", {OWN_ROWS: "My own choice", **presets}, width=290)
        recipe = widgets.select("Recipe", "recipes", RECIPES, width=140)
        seeds = widgets.number("Seeds", 3, 1, width=80) or 0
        is_pressed = st.button("Start the table", type="primary")
    rows = _own_rows() if preset == OWN_ROWS else lambda: PDGCN_TABLES[int(preset)].rows
    if is_pressed:
        recipes = partial(with_recipes, paper=recipe != "tuned", tuned=recipe == "both")
        actions.submit(lambda: _start(chosen, recipes(rows()), seeds))


def _own_rows() -> Callable[[], list[Request]]:
    """The values are only read on a click, which then says what is wrong with them."""
    with widgets.row(vertical_alignment="bottom", wrap=False):
        models = st.multiselect(
            "Models",
            [name for group in model_groups().values() for name in group],
            [*MAIN_MODELS, BASELINE],
            lambda name: MODELS[name].title,
            key="table_models",
            persist_state="session",
        )
        rows = [Request(model=model) for model in models]
        known = {n: o for m in reversed(models) for n, o in MODELS[m].settings.options().items()}
        captions = {name: known[name].title for name in (GRAPH_TEST, *OFFERED) if name in known}
        setting = widgets.select(
            "A row for each", "each", {"model": "Model", **captions}, width=170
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
    message = f"{_name(table)}: {counted(waiting, 'run')} to train."
    return Done(message, partial(state.put, table=table.id))


def _stop(table: Table) -> Done:
    stop_table(store.queue(), table)
    return Done(f"Stopped {_name(table)}. Its finished runs are kept.")


def _delete(table: Table) -> Done:
    if not delete_table(store.queue(), table):
        return Done(f"{_name(table)} was deleted already.", kind="info")
    return Done(f"Deleted {_name(table)}.")


def _name(table: Table) -> str:
    names = listed([dataset.name for dataset in table.datasets], 2)
    return f"{counted(len(table.rows), 'row')} on {names}"


def _jobs_of(table: Table) -> list[Job]:
    own = {one.id for one in table.planned}
    return [job for job in store.queue().jobs() if job.id in own]


def _chosen(found: list[Table]) -> None:
    captions = distinct({t.id: f"{_name(t)}, {t.created.astimezone():%d %b %H:%M}" for t in found})
    with widgets.row():
        chosen = widgets.select(
            "Table shown", "table", captions, width=380, label_visibility="collapsed"
        )
        table = next(table for table in found if table.id == chosen)
        measures = {name: measure for name, (measure, _) in SCORES.items()}
        score = widgets.select("Score", "score", measures, width=190, label_visibility="collapsed")
        is_active = any(job.is_pending for job in _jobs_of(table))
        if is_active:
            actions.button("Stop", partial(_stop, table), f"stop_{table.id}")
        elif table.missing(Workspace()):
            actions.button("Go on", partial(_resume, table), f"resume_{table.id}", type="primary")
        actions.confirm(
            "Delete",
            [f"Delete {captions[chosen]}, with the runs that no other table has?"],
            "Delete it and its runs",
            partial(_delete, table),
            f"delete_{table.id}",
        )
    st.fragment(_results, run_every=2 if is_active else None)(table, score, is_active)


def _results(table: Table, score: str, was_active: bool) -> None:
    workspace, jobs = Workspace(), _jobs_of(table)
    is_active = any(job.is_pending for job in jobs)
    if was_active and not is_active:
        st.rerun()
    failed = [
        f"{job.title} on {job.dataset_name}: {job.message}" for job in jobs if not job.is_pending
    ]
    scores, total = score_table(table, workspace, score), len(table.planned)
    if is_active:
        store.queue().ensure_worker()
        done = total - len(table.missing(workspace))
        st.progress(done / total, f"{done} of {total} runs finished")
    if failed:
        plain.notice(f"{counted(len(failed), 'run')} failed. {failed[0]}", "error")
    shown = pd.DataFrame(scores.rows, columns=list(scores.header))
    clicked = clicked_cell(shown, f"scores {table.id}", height=380)
    with widgets.row(key="under table", wrap=False):
        plain.caption(f"{scores.caption} Click a cell for its first seed's errors.")
        saving.printed_files(scores, "table", type="tertiary")
    if scores.notes:
        with st.expander(f"{counted(len(scores.notes), 'note')} from the runs"):
            plain.text("\n".join(scores.notes))
    if clicked and (across := list(scores.header).index(clicked[1])):
        run_id = table.runs(clicked[0], across - 1)[0]
        if workspace.has("run", run_id):
            state.go_to_run(workspace.home_of(store.run(run_id).info, workspace.datasets()), run_id)
