"""Carrying out what was decided in review, as a new version of the dataset."""

from functools import partial

from textgraph_core.data.dataset import Dataset
from textgraph_core.data.review import forget_carried_out, read_review
from textgraph_core.data.versions import Changes, revise
from textgraph_core.figures import counted
from textgraph_core.runs.run import Run
from textgraph_core.runs.workspace import Workspace
from textgraph_core.translation import tr
from textgraph_ui import actions, state
from textgraph_ui.actions import Done
from textgraph_ui.queueing import retrain
from textgraph_ui.selection import Selection


def pending(dataset: Dataset) -> Changes:
    return read_review(Workspace(), dataset).changes(dataset)


def button(selection: Selection, **layout: object) -> None:
    dataset, run = selection.dataset, selection.run if selection.run_id else None
    count = len(pending(dataset))
    changes = counted(count, "change")
    actions.button(
        tr("Save {changes} and retrain", changes=changes)
        if run
        else tr("Save {changes} as a new version", changes=changes),
        partial(_save, dataset, run),
        f"save_review_{dataset.info.id}_{selection.run_id}",
        type="primary",
        disabled=not count,
        **layout,
    )


def store_version(version: Dataset, reviewed: Dataset) -> Done:
    """`version` holds the pending changes of `reviewed`."""
    Workspace().add_dataset(version)
    forget_carried_out(Workspace(), reviewed)
    message = tr("Made {name}: {change}", name=version.info.name, change=version.info.change)
    return Done(message, partial(state.open_dataset, version.info.id))


def _save(dataset: Dataset, run: Run | None) -> Done:
    changes = pending(dataset)
    if run is None:
        return store_version(revise(dataset, changes), dataset)
    done = retrain(run, dataset, changes)
    forget_carried_out(Workspace(), dataset)
    return done
