"""The actions that queue a job."""

from textgraph_core.data.dataset import Dataset
from textgraph_core.runs.records import Request
from textgraph_core.runs.reproduce import request_of
from textgraph_core.runs.run import Run
from textgraph_core.runs.workspace import Workspace
from textgraph_ui import state, store
from textgraph_ui.actions import Done


def start_training(dataset_id: str, request: Request, watch: bool = True) -> Done:
    """With `watch`, go to where the job can be watched."""
    job = store.queue().submit(dataset_id, request)

    def go_there() -> None:
        if dataset_id != state.get("dataset"):
            state.open_dataset(dataset_id)
        state.go("train", training="jobs", job=job.id, advanced=None)

    message = f"{job.request.name} on {job.dataset_name} is in the queue."
    return Done(message, go_there if watch else None)


def retrain_on(version: Dataset, run: Run) -> Done:
    """Store a new version of the run's dataset, and train the same model on it."""
    Workspace().add_dataset(version)
    return start_training(version.info.id, request_of(run))
