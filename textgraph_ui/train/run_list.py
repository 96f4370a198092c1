"""Saved runs: listing, renaming, deleting, exporting and importing."""

from functools import partial

import pandas as pd
import streamlit as st

from textgraph_core.models import name_of_run
from textgraph_core.runs.exchange import export_run, import_run
from textgraph_core.runs.records import RunInfo
from textgraph_core.runs.reproduce import command_line, python_lines
from textgraph_core.runs.workspace import Workspace
from textgraph_core.translation import tr, translated
from textgraph_core.translation.terms import term
from textgraph_ui import actions, plain, reader, saving, state, tables, widgets
from textgraph_ui.actions import Done
from textgraph_ui.copying import copyable
from textgraph_ui.scores import flagged, run_caption
from textgraph_ui.selection import Selection
from textgraph_ui.train.jobs import run_card


def show(selection: Selection) -> None:
    workspace = Workspace()
    left, right = st.columns([1, 1.5], gap="medium")
    with left:
        if selection.runs:
            _table(selection.runs)
        else:
            plain.notice(tr("This dataset has no runs yet. Train one, or import one."))
        _import(workspace)
        for kind, item_id, why in workspace.unreadable():
            plain.notice(why, "error")
            actions.confirm(
                tr("Delete it"),
                [
                    tr(
                        "Delete the {kind} {id}? This cannot be undone.",
                        kind=term(kind),
                        id=item_id,
                    )
                ],
                tr("Delete this {kind} for good", kind=term(kind)),
                partial(_delete, kind, item_id, item_id),
                f"delete_{kind}_{item_id}",
            )
    if run := next((run for run in selection.runs if run.id == selection.run_id), None):
        if run.id != state.get("run"):  # so that it stays on screen when a newer run arrives
            state.open_run(run.id)
        with right:
            _actions(workspace, run, selection)
            run_card(run, selection.dataset_id)
            with st.expander(tr("Train it again from the command line or Python")):
                if run.added_labels:
                    st.caption(tr("This trains the model as it was before any label was added."))
                copyable(command_line(run), "command_to_copy")
                copyable(python_lines(run), "python_to_copy")


def _table(runs: list[RunInfo]) -> None:
    table = pd.DataFrame(
        {
            tr("Run"): [flagged(run) for run in runs],
            tr("Accuracy"): [100 * run.test.accuracy if run.test else None for run in runs],
            tr("Trained"): [reader.moment(run.created) for run in runs],
        },
        index=[run.id for run in runs],
    )
    clicked = tables.clicked_row(
        table, "runs", column_config={tr("Accuracy"): tables.share_column(tr("Accuracy"))}
    )
    if clicked is not None:
        state.open_run(clicked)
        st.rerun()
    saving.table_file(
        table.reset_index(names="Id"), "runs", tr("Click a run to rename, export or delete it.")
    )


def _actions(workspace: Workspace, run: RunInfo, selection: Selection) -> None:
    shipped = workspace.is_shipped("run", run.id)
    with widgets.row():
        rename = widgets.controlled(
            f"name_{run.id}",
            translated(name_of_run(run.name, run.model)),
            lambda name: workspace.rename_run(run.id, name),
        )
        st.text_input(
            tr("Run name"),
            label_visibility="collapsed",
            disabled=shipped,
            icon=":material/edit:",
            **rename,
        )
        with st.popover(tr("Export")):
            documents = st.checkbox(
                tr("Include the documents"),
                disabled=not selection.has_documents,
                key=f"documents_{run.id}",
            )
            st.caption(
                tr(
                    "Without them, the file still holds the vocabulary: single words from the "
                    "training texts."
                )
            )
            widgets.download(
                tr("Save the run"),
                lambda: export_run(workspace, run.id, with_documents=documents),
                f"{run.id}.zip",
            )
        if not shipped:
            actions.confirm(
                tr("Delete"),
                [
                    tr(
                        "Delete {run}, trained on {time} ({id})? This cannot be undone.",
                        run=run_caption(run),
                        time=reader.moment(run.created),
                        id=run.id,
                    )
                ],
                tr("Delete this run for good"),
                partial(_delete, "run", run.id, run.title),
                f"delete_run_{run.id}",
            )


def _delete(kind: str, item_id: str, name: str) -> Done:
    def deselect() -> None:
        if state.get("run") == item_id:
            state.open_run(None)

    if not Workspace().delete(kind, item_id):
        return Done(
            tr("The {kind} {name} was deleted already.", kind=term(kind), name=name),
            deselect,
            "info",
        )
    return Done(tr("Deleted the {kind} {name}.", kind=term(kind), name=name), deselect)


def _import(workspace: Workspace) -> None:
    file = st.file_uploader(
        tr("Import a run that was exported from TextGraph Lab"), key="run_upload"
    )
    if file and st.session_state.get("run_imported") != file.file_id:
        with plain.reporting():
            run = import_run(workspace, file.getvalue(), file.name)
            st.session_state["run_imported"] = file.file_id
            state.open_dataset(workspace.home_of(run.info, workspace.datasets()), run.info.id)
            st.rerun()
