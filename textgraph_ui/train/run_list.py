"""Saved runs: listing, renaming, deleting, exporting and importing."""

from functools import partial

import pandas as pd
import streamlit as st

from textgraph_core.runs.exchange import export_run, import_run
from textgraph_core.runs.records import RunInfo
from textgraph_core.runs.reproduce import command_line, python_lines
from textgraph_core.runs.workspace import Workspace
from textgraph_ui import actions, plain, saving, state, tables, widgets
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
            plain.notice("This dataset has no runs yet. Train one, or import one.")
        _import(workspace)
        for kind, item_id, why in workspace.unreadable():
            plain.notice(why, "error")
            actions.confirm(
                "Delete it",
                [f"Delete the {kind} {item_id}? This cannot be undone."],
                f"Delete this {kind} for good",
                partial(_delete, kind, item_id, item_id),
                f"delete_{kind}_{item_id}",
            )
    if run := next((run for run in selection.runs if run.id == selection.run_id), None):
        if run.id != state.get("run"):  # so that it stays on screen when a newer run arrives
            state.open_run(run.id)
        with right:
            _actions(workspace, run, selection)
            run_card(run, selection.dataset_id)
            with st.expander("Train it again from the command line or Python"):
                if run.added_labels:
                    st.caption("This trains the model as it was before any label was added.")
                copyable(command_line(run), "command_to_copy")
                copyable(python_lines(run), "python_to_copy")


def _table(runs: list[RunInfo]) -> None:
    table = pd.DataFrame(
        {
            "Run": [flagged(run) for run in runs],
            "Accuracy": [100 * run.test.accuracy if run.test else None for run in runs],
            "Trained": [f"{run.created.astimezone():%d %b %H:%M}" for run in runs],
        },
        index=[run.id for run in runs],
    )
    clicked = tables.clicked_row(
        table, "runs", column_config={"Accuracy": tables.share_column("Accuracy")}
    )
    if clicked is not None:
        state.open_run(clicked)
        st.rerun()
    saving.table_file(
        table.reset_index(names="Id"), "runs", "Click a run to rename, export or delete it."
    )


def _actions(workspace: Workspace, run: RunInfo, selection: Selection) -> None:
    shipped = workspace.is_shipped("run", run.id)
    with widgets.row():
        rename = widgets.controlled(
            f"name_{run.id}", run.name, lambda name: workspace.rename_run(run.id, name)
        )
        st.text_input(
            "Run name",
            label_visibility="collapsed",
            disabled=shipped,
            icon=":material/edit:",
            **rename,
        )
        with st.popover("Export"):
            documents = st.checkbox(
                "Include the documents",
                disabled=not selection.has_documents,
                key=f"documents_{run.id}",
            )
            st.caption(
                "Without them, the file still holds the vocabulary: single words from the "
                "training texts."
            )
            widgets.download(
                "Save the run",
                lambda: export_run(workspace, run.id, with_documents=documents),
                f"{run.id}.zip",
            )
        if not shipped:
            actions.confirm(
                "Delete",
                [
                    f"Delete {run_caption(run)}, trained on "
                    f"{run.created.astimezone():%d %b at %H:%M} ({run.id})? This cannot be undone."
                ],
                "Delete this run for good",
                partial(_delete, "run", run.id, run.title),
                f"delete_run_{run.id}",
            )


def _delete(kind: str, item_id: str, name: str) -> Done:
    def deselect() -> None:
        if state.get("run") == item_id:
            state.open_run(None)

    if not Workspace().delete(kind, item_id):
        return Done(f"The {kind} {name} was deleted already.", deselect, "info")
    return Done(f"Deleted the {kind} {name}.", deselect)


def _import(workspace: Workspace) -> None:
    file = st.file_uploader("Import a run that was exported from TextGraph Lab", key="run_upload")
    if file and st.session_state.get("run_imported") != file.file_id:
        with plain.reporting():
            run = import_run(workspace, file.getvalue(), file.name)
            st.session_state["run_imported"] = file.file_id
            state.open_dataset(workspace.home_of(run.info, workspace.datasets()), run.info.id)
            st.rerun()
