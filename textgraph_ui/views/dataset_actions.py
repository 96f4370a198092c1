"""What can be done with a dataset: editing its labels, saving it and deleting it."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from textgraph_core.data.catalogue import CATALOGUE
from textgraph_core.data.dataset import Dataset
from textgraph_core.data.records import DatasetInfo
from textgraph_core.data.samples import ENGLISH
from textgraph_core.data.spreadsheets import csv_bytes
from textgraph_core.data.versions import exclude_labels, merge_labels
from textgraph_core.figures import counted, listed
from textgraph_core.runs.workspace import Workspace
from textgraph_core.trainers.jobs import Job
from textgraph_ui import actions, state, store, widgets
from textgraph_ui.actions import Done


def show(dataset: Dataset) -> None:
    info = dataset.info
    with st.popover("Merge or exclude labels", key=f"edit_{info.id}"):
        labels = st.multiselect(
            "Labels", list(dataset.label_counts()), width=360, key=f"edited_labels_{info.id}"
        )
        into = st.text_input("Merge them under this name", key=f"merged_name_{info.id}")
        with widgets.row():
            if st.button("Merge", key=f"merge_{info.id}"):
                actions.submit(partial(_edit, partial(merge_labels, dataset, labels, into)))
            if st.button("Exclude", key=f"exclude_{info.id}"):
                actions.submit(partial(_edit, partial(exclude_labels, dataset, labels)))
        st.caption("Either makes a new version. This one stays as it is.")
    widgets.download(
        "CSV", lambda: csv_bytes(dataset.frame[["text", "label", "split"]]), f"{info.id}.csv"
    )
    if not Workspace().is_shipped("dataset", info.id):
        # A running job has read its documents already, and can finish.
        jobs = [j for j in store.queue().jobs() if j.dataset == info.id and j.state != "running"]
        actions.confirm(
            "Delete",
            _consequences(info, jobs),
            "Delete this dataset",
            partial(_delete, info, jobs),
            f"delete_dataset_{info.id}",
        )
    if st.button("Train on it", type="primary"):
        state.go("train", training=None)


def _edit(edited: Callable[[], Dataset]) -> Done:
    version = edited()
    Workspace().add_dataset(version)
    message = f"Made {version.info.name}. {version.info.notes[-1]}"
    return Done(message, partial(state.open_dataset, version.info.id))


def _consequences(info: DatasetInfo, jobs: list[Job]) -> list[str]:
    lines = [f"Delete {info.name} and its {counted(info.documents, 'document')}?"]
    if info.id in CATALOGUE:
        lines.append("They can be fetched again from the catalogue.")
    elif info.version > 1:
        lines.append(
            "This is an edited version. No file holds its edits, so they cannot be had back."
        )
    else:
        lines.append("They come back only if you add the same file again, read in the same way.")
    if runs := [run.name for run in Workspace().runs() if run.dataset.hash == info.hash]:
        lines.append(
            f"{counted(len(runs), 'run')} will stay and classify new text, but with no documents "
            f"to show or to train on again: {listed(runs)}."
        )
    if jobs:
        names = listed([job.request.name for job in jobs])
        lines.append(f"{counted(len(jobs), 'waiting job')} will be cancelled: {names}.")
    return lines


def _delete(info: DatasetInfo, jobs: list[Job]) -> Done:
    leave = partial(state.open_dataset, ENGLISH)
    for job in reversed(jobs):
        store.queue().stop(job.id)
    if not Workspace().delete("dataset", info.id):
        return Done(f"The dataset {info.name} was deleted already.", leave, "info")
    return Done(f"Deleted the dataset {info.name}.", leave)
