"""What can be done with a dataset: editing its labels, saving it and deleting it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import streamlit as st

from textgraph_core.data.catalogue import CATALOGUE
from textgraph_core.data.dataset import Dataset
from textgraph_core.data.dataset_file import dataset_file
from textgraph_core.data.records import DatasetInfo
from textgraph_core.data.samples import readers_sample
from textgraph_core.data.versions import exclude_labels, merge_labels, revise
from textgraph_core.figures import counted, listed
from textgraph_core.runs.workspace import Workspace
from textgraph_core.trainers.jobs import Job
from textgraph_core.translation import tr
from textgraph_ui import actions, plain, state, store, widgets
from textgraph_ui.actions import Done
from textgraph_ui.review import review_saving
from textgraph_ui.selection import Selection


def show(selection: Selection) -> None:
    dataset = selection.dataset
    info = dataset.info
    with st.popover(tr("Merge or exclude labels"), key=f"edit_{info.id}"):
        labels = widgets.several(
            tr("Labels"),
            {label: label for label in dataset.label_counts()},
            width=360,
            key=f"edited_labels_{info.id}",
        )
        into = st.text_input(tr("Merge them under this name"), key=f"merged_name_{info.id}")
        with widgets.row():
            if st.button(tr("Merge"), key=f"merge_{info.id}"):
                actions.submit(
                    partial(edit_labels, dataset, partial(merge_labels, labels=labels, into=into))
                )
            if st.button(tr("Exclude"), key=f"exclude_{info.id}"):
                actions.submit(
                    partial(edit_labels, dataset, partial(exclude_labels, labels=labels))
                )
        st.caption(tr("Either makes a new version, after saving what was decided in review."))
    with st.popover(tr("Download"), key=f"download_{info.id}"), st.container(width=340):
        st.caption(
            tr("Every row and column that was uploaded, with the split and each change marked.")
        )
        if waiting := len(review_saving.pending(dataset)):
            plain.notice(
                tr(
                    "It lacks {changes} that you decided in review.",
                    changes=counted(waiting, "change"),
                ),
                "warning",
            )
            review_saving.button(replace(selection, run_id=None))
        name = info.base_name + f" v{info.version}" * (info.version > 1)
        with widgets.row():
            widgets.table_downloads(dataset.as_table(), name, partial(dataset_file, dataset))
    if not Workspace().is_shipped("dataset", info.id):
        # A running job has read its documents already, and can finish.
        jobs = [j for j in store.queue().jobs() if j.dataset == info.id and j.state != "running"]
        actions.confirm(
            tr("Delete"),
            _consequences(dataset, jobs),
            tr("Delete this dataset"),
            partial(_delete, info, jobs),
            f"delete_dataset_{info.id}",
        )
    if st.button(tr("Train on it"), type="primary"):
        state.go("train", training=None)


def edit_labels(dataset: Dataset, edit: Callable[[Dataset], Dataset]) -> Done:
    """Waiting decisions name labels as they are now, so they are carried out first."""
    changes = review_saving.pending(dataset)
    reviewed = revise(dataset, changes) if changes else dataset
    edit(reviewed)  # so that a refusal leaves no version behind
    Workspace().add_dataset(reviewed)
    return review_saving.store_version(edit(reviewed), dataset)


def _consequences(dataset: Dataset, jobs: list[Job]) -> list[str]:
    info = dataset.info
    lines = [
        tr(
            "Delete {name} and its {documents}?",
            name=info.name,
            documents=counted(info.documents, "document"),
        )
    ]
    if info.id in CATALOGUE:
        lines.append(tr("They can be fetched again from the catalogue."))
    elif info.version > 1:
        lines.append(
            tr("This is an edited version. No file holds its edits, so they cannot be had back.")
        )
    else:
        lines.append(
            tr("They come back only if you add the same file again, read in the same way.")
        )
    if runs := [run.title for run in Workspace().runs() if run.dataset.hash == info.hash]:
        lines.append(
            tr(
                "{runs} will stay and classify new text, but with no documents to show or to "
                "train on again: {names}.",
                runs=counted(len(runs), "run"),
                names=listed(runs),
            )
        )
    if waiting := len(review_saving.pending(dataset)):
        lines.append(
            tr("{changes} decided in review will be lost.", changes=counted(waiting, "change"))
        )
    if jobs:
        names = listed([job.title for job in jobs])
        lines.append(
            tr(
                "{jobs} will be cancelled: {names}.",
                jobs=counted(len(jobs), "waiting job"),
                names=names,
            )
        )
    return lines


def _delete(info: DatasetInfo, jobs: list[Job]) -> Done:
    leave = partial(state.open_dataset, readers_sample())
    for job in reversed(jobs):
        store.queue().stop(job.id)
    if not Workspace().delete("dataset", info.id):
        return Done(tr("The dataset {name} was deleted already.", name=info.name), leave, "info")
    if not Workspace().versions(info):
        Workspace().delete("review", info.family)
    return Done(tr("Deleted the dataset {name}.", name=info.name), leave)
