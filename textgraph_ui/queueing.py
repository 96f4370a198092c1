"""The actions that queue a job."""

from dataclasses import replace

from textgraph_core.data.dataset import Dataset
from textgraph_core.data.versions import Changes, revise
from textgraph_core.figures import listed
from textgraph_core.runs.records import Request
from textgraph_core.runs.reproduce import request_of, with_examples
from textgraph_core.runs.run import Run
from textgraph_core.runs.workspace import Workspace
from textgraph_core.translation import sentences, tr
from textgraph_ui import state, store
from textgraph_ui.actions import Done


def start_training(dataset_id: str, request: Request, watch: bool = True) -> Done:
    """With `watch`, go to where the job can be watched."""
    job = store.queue().submit(dataset_id, request)

    def go_there() -> None:
        if dataset_id != state.get("dataset"):
            state.open_dataset(dataset_id)
        state.go("train", training="jobs", job=job.id)

    message = tr("{job} is in the queue.", job=job.byline)
    return Done(message, go_there if watch else None)


def retrain(run: Run, dataset: Dataset, changes: Changes, request: Request | None = None) -> Done:
    """Train like `run` again, on a new version of its dataset if anything changes."""
    if changes := with_examples(changes, run, dataset):
        dataset = revise(dataset, changes)
        Workspace().add_dataset(dataset)
    done = start_training(dataset.info.id, request or request_of(run))
    if lost := sorted(set(run.info.added_labels).difference(run.examples.values())):
        why = tr(
            "It will lack {labels}, whose examples are not stored: add that again.",
            labels=listed(lost),
        )
        return replace(done, message=sentences(done.message, why), kind="error")
    return done
