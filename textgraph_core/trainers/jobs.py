"""Background jobs. A job is a folder: the app writes the request, and a worker writes the rest.

A job counts as running only while a process holds its lock. The system frees the lock when that
process dies, however it dies, so no job can stay "running" for ever.
"""

import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal

from filelock import FileLock, Timeout
from pydantic import AwareDatetime, BaseModel, Field

import textgraph_core
from textgraph_core.data.dataset import read_dataset_info
from textgraph_core.data.records import Id, now
from textgraph_core.errors import TextGraphError
from textgraph_core.runs.records import Epoch, Request, new_id
from textgraph_core.runs.workspace import Workspace
from textgraph_core.storage import read_record, remove_folder, write_record
from textgraph_core.trainers.training import default_name

FORMAT = 1
State = Literal["queued", "running", "interrupted", "failed"]
# A worker takes a moment to start, during which another must not be started.
START_SECONDS = 20
INTERRUPTED = "The training process ended unexpectedly: it was closed, or it ran out of memory."


class Job(BaseModel):
    """A finished job has no folder: it has become the run with the same id."""

    format: int = FORMAT
    id: Id
    dataset: Id
    dataset_name: str
    request: Request
    created: AwareDatetime = Field(default_factory=now)
    state: State = "queued"
    message: str = ""  # the current stage, or what went wrong
    member: str = ""  # of an ensemble, which the history is about
    device: str = ""
    notes: list[str] = []
    history: list[Epoch] = []
    planned_epochs: int = 0

    @property
    def seconds_left(self) -> float | None:
        """If all planned epochs run; early stopping may end it sooner."""
        recent = [epoch.seconds for epoch in self.history[-5:]]
        return (
            sum(recent) / len(recent) * (self.planned_epochs - len(self.history))
            if recent
            else None
        )


class JobQueue:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace

    def folder(self, job_id: str) -> Path:
        return self.workspace.folder("job", job_id)

    def lock(self, name: str) -> FileLock:
        """Locks are outside the job's folder, because Windows cannot delete one that is held."""
        return FileLock(self.workspace.root / "locks" / f"{name}.lock")

    def add(self, dataset_id: str, request: Request) -> Job:
        """Queue a job, without starting a worker. A request that cannot work is refused here."""
        name = request.name or default_name(request)
        job = Job(
            id=new_id(request.model),
            dataset=dataset_id,
            dataset_name=read_dataset_info(self.workspace.find("dataset", dataset_id)).name,
            request=request.model_copy(update={"name": name}),
        )
        self.save(job)
        return job

    def submit(self, dataset_id: str, request: Request) -> Job:
        self.workspace.dataset(dataset_id).trainable_labels()
        job = self.add(dataset_id, request)
        self.ensure_worker()
        return job

    def save(self, job: Job) -> None:
        write_record(self.folder(job.id) / "job.json", job)

    def read(self, job_id: str) -> Job | None:
        """The job as it truly stands, or None once it is gone."""
        with suppress(TextGraphError):
            job = _read(self.folder(job_id))
            if job.state == "running":
                with suppress(Timeout), self.lock(job_id).acquire(timeout=0):
                    job = _read(self.folder(job_id))  # it may have ended since the first look
                    if job.state == "running":
                        job.state, job.message = "interrupted", INTERRUPTED
            return None if self.workspace.has("run", job_id) else job
        return None

    def jobs(self) -> list[Job]:
        """Oldest first."""
        jobs = self.workspace.readable("job", lambda folder: self.read(folder.name))
        return sorted(filter(None, jobs), key=lambda job: job.created)

    def stop(self, job_id: str) -> None:
        """A running job ends with its best epoch as a run. Any other is discarded."""
        try:
            with self.lock(job_id).acquire(timeout=0.2):
                remove_folder(self.folder(job_id))
        except Timeout:
            with suppress(FileNotFoundError):
                (self.folder(job_id) / "stop").touch()

    def is_stopping(self, job_id: str) -> bool:
        return (self.folder(job_id) / "stop").exists()

    def has_checkpoint(self, job_id: str) -> bool:
        return any(self.folder(job_id).glob("checkpoint-*"))

    def resume(self, job_id: str) -> None:
        """Queue an interrupted or failed job again. It goes on from its last checkpoint."""
        job = self.read(job_id)
        if job and job.state in ("interrupted", "failed"):
            (self.folder(job_id) / "stop").unlink(missing_ok=True)
            self.save(job.model_copy(update={"state": "queued", "message": ""}))
        self.ensure_worker()

    def ensure_worker(self) -> None:
        """Start a worker unless one is alive or starting."""
        starting = self.starting_mark
        with suppress(Timeout), self.lock("worker").acquire(timeout=0):
            if starting.exists() and abs(time.time() - starting.stat().st_mtime) < START_SECONDS:
                return
            starting.touch()
            _start_worker(self.workspace.root)

    @property
    def starting_mark(self) -> Path:
        return self.workspace.root / "locks" / "starting"


def _read(folder: Path) -> Job:
    return read_record(folder, "job", Job, FORMAT)


def _start_worker(root: Path) -> None:
    """A process of its own, which outlives the tab and the server, and yields the CPU to them."""
    detached: dict[str, Any] = {"start_new_session": True}
    if sys.platform == "win32":
        flags = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
        detached = {"creationflags": flags | subprocess.BELOW_NORMAL_PRIORITY_CLASS}
    with (root / "worker.log").open("ab") as log:
        subprocess.Popen(
            [sys.executable, "-m", "textgraph_core.trainers.worker", str(root.resolve())],
            # From here `-m` finds this copy of the package, whether or not it is installed.
            cwd=Path(textgraph_core.__file__).parents[1],
            env={**os.environ, "PYTHONUTF8": "1"},
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            **detached,
        )
