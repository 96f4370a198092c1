"""Background jobs. A job is a folder: the app writes the request, and a worker writes the rest.

A job counts as running only while a process holds its lock. The system frees the lock when that
process dies, however it dies, so no job can stay "running" for ever.
"""

import os
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Literal, Self

from filelock import FileLock, Timeout
from pydantic import AwareDatetime, BaseModel, Field, model_validator

import textgraph_core
from textgraph_core.data.dataset import read_dataset_info
from textgraph_core.data.records import Id, Note, now, shown_name
from textgraph_core.errors import DISK_FULL, TextGraphError, describe_failure
from textgraph_core.runs.records import Epoch, Request, new_id
from textgraph_core.runs.workspace import Workspace
from textgraph_core.storage import read_record, remove_folder, rename, visible_folders, write_record
from textgraph_core.trainers.devices import choose_device
from textgraph_core.trainers.training import checked_settings, default_name, title_of
from textgraph_core.translation import Phrase
from textgraph_core.translation.terms import on_dataset

FORMAT = 1
State = Literal["queued", "running", "interrupted", "failed"]
# A worker takes a moment to start, during which another must not be started.
START_SECONDS = 20
INTERRUPTED = Phrase(
    "The training process ended unexpectedly: it was closed, or it ran out of memory."
)
NOT_STARTED = Phrase(
    "The training process could not start. The workspace's worker.log may say why."
)
# Written with each job, since a full disk can still rename a file but not write one.
_SPARE = "if-the-disk-fills.json"


class Job(BaseModel):
    """A finished job has no folder: it has become the run with the same id."""

    format: int = FORMAT
    id: Id
    dataset: Id
    dataset_name: str
    request: Request
    created: AwareDatetime = Field(default_factory=now)
    state: State = "queued"
    message: Note = ""  # the current stage, or what went wrong
    share: float | None = None  # how far that stage is, if it knows
    in_epochs: bool = False  # and not at a stage before or after them
    member: Note = ""  # of an ensemble, which the history is about
    device: Note = ""
    notes: list[Note] = []
    history: list[Epoch] = []
    planned_epochs: int = 0

    @model_validator(mode="after")
    def _named(self) -> Self:
        self.dataset_name = shown_name(self.dataset, self.dataset_name)
        return self

    @property
    def title(self) -> str:
        return title_of(self.request)

    @property
    def byline(self) -> str:
        return on_dataset(self.title, self.dataset_name)

    @property
    def is_pending(self) -> bool:
        return self.state in ("queued", "running")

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

    @contextmanager
    def holding(self, job_id: str) -> Iterator[None]:
        """While this process trains it."""
        with (lock := self.lock(job_id)):
            yield
        with suppress(OSError):
            Path(lock.lock_file).unlink()

    def add(self, dataset_id: str, request: Request, job_id: str | None = None) -> Job:
        """Queue a job, without starting a worker. A request that cannot work is refused here."""
        checked_settings(request)
        job = Job(
            id=job_id or new_id(request.model),
            dataset=dataset_id,
            dataset_name=read_dataset_info(self.workspace.find("dataset", dataset_id)).name,
            request=_named(request),
        )
        self._enqueue(job)
        return job

    def submit(self, dataset_id: str, request: Request) -> Job:
        """Queue a job and see that it runs. While the same one is pending, that is the job."""
        self.workspace.dataset(dataset_id).trainable_labels()
        self.workspace.check_writable()
        choose_device(request.device)
        wanted = (dataset_id, _named(request))
        with self.lock("queue"):
            same = (job for job in self.pending() if (job.dataset, job.request) == wanted)
            job = next(same, None) or self.add(dataset_id, request)
        self.ensure_worker()
        return job

    def save(self, job: Job) -> None:
        write_record(self.folder(job.id) / "job.json", job)

    def fail(self, job: Job, message: str) -> None:
        try:
            self.save(_failed(job, message))
        except OSError:
            rename(self.folder(job.id) / _SPARE, self.folder(job.id) / "job.json")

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

    def pending(self) -> list[Job]:
        return [job for job in self.jobs() if job.is_pending]

    def stop(self, job_id: str) -> None:
        """A running job ends with its best epoch as a run. Any other is discarded."""
        try:
            with self.lock(job_id).acquire(timeout=0.2):
                remove_folder(self.folder(job_id))
        except Timeout:
            with suppress(FileNotFoundError):
                (self.folder(job_id) / "stop").touch()

    def tidy(self) -> None:
        """Remove what killed processes left, such as the folder of a job that became a run."""
        self.workspace.tidy()
        for folder in visible_folders(self.workspace.root / "jobs"):
            with suppress(TextGraphError):
                if self.workspace.has("run", folder.name):
                    remove_folder(folder)

    def is_stopping(self, job_id: str) -> bool:
        return (self.folder(job_id) / "stop").exists()

    def has_checkpoint(self, job_id: str) -> bool:
        return any(self.folder(job_id).glob("checkpoint-*"))

    def resume(self, job_id: str) -> bool:
        """Queue the job again, if it was interrupted or failed. It goes on from its checkpoint."""
        with self.lock("queue"):
            job = self.read(job_id)
            if job is None or job.is_pending:
                return False
            (self.folder(job_id) / "stop").unlink(missing_ok=True)
            self._enqueue(job.model_copy(update={"state": "queued", "message": ""}))
        self.ensure_worker()
        return True

    def ensure_worker(self) -> None:
        """Start a worker unless one is alive or starting."""
        starting = self.starting_mark
        with suppress(Timeout), self.lock("worker").acquire(timeout=0):
            if starting.exists() and abs(time.time() - starting.stat().st_mtime) < START_SECONDS:
                return
            try:
                starting.touch()
                worker = _start_worker(self.workspace.root)
            except OSError as error:
                self._give_up(describe_failure(error))
            else:
                threading.Thread(target=self._watch, args=(worker,), daemon=True).start()

    def expect_job(self) -> None:
        """Have a worker load torch now. If none can start, submitting the job will say why."""
        with suppress(OSError):
            self.ensure_worker()

    @property
    def starting_mark(self) -> Path:
        """There from when a worker is started until it is ready."""
        return self.workspace.root / "locks" / "starting"

    def _enqueue(self, job: Job) -> None:
        write_record(self.folder(job.id) / _SPARE, _failed(job, DISK_FULL))
        self.save(job)

    def _watch(self, worker: "subprocess.Popen[bytes]") -> None:
        if worker.wait() and self.starting_mark.exists():
            self._give_up(NOT_STARTED)

    def _give_up(self, why: str) -> None:
        """With no worker to come, the waiting jobs would be "starting" for ever."""
        self.starting_mark.unlink(missing_ok=True)
        for job in self.pending():
            if job.state == "queued":
                self.fail(job, why)


def _named(request: Request) -> Request:
    return request.model_copy(update={"name": request.name or default_name(request)})


def _failed(job: Job, message: str) -> Job:
    return job.model_copy(update={"state": "failed", "message": message})


def _read(folder: Path) -> Job:
    return read_record(folder, "job", Job, FORMAT)


def _start_worker(root: Path) -> "subprocess.Popen[bytes]":
    """A process of its own, which outlives the tab and the server, and yields the CPU to them."""
    detached: dict[str, Any] = {"start_new_session": True}
    if sys.platform == "win32":
        flags = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
        detached = {"creationflags": flags | subprocess.BELOW_NORMAL_PRIORITY_CLASS}
    with (root / "worker.log").open("ab") as log:
        return subprocess.Popen(
            [sys.executable, "-m", "textgraph_core.trainers.worker", str(root.resolve())],
            # From here `-m` finds this copy of the package, whether or not it is installed.
            cwd=Path(textgraph_core.__file__).parents[1],
            # While the browser has one core, a thread that waits by spinning wastes another.
            env={"GOMP_SPINCOUNT": "3000", **os.environ, "PYTHONUTF8": "1"},
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            **detached,
        )
