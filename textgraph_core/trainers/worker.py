"""The process that runs queued jobs one at a time: `python -m ...worker WORKSPACE`."""

import logging
import os
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from filelock import Timeout

from textgraph_core.analysis import findings
from textgraph_core.errors import describe_failure
from textgraph_core.process import own_process
from textgraph_core.runs.records import Epoch
from textgraph_core.runs.workspace import Workspace
from textgraph_core.storage import remove_folder
from textgraph_core.trainers.devices import DeviceChoice
from textgraph_core.trainers.jobs import Job, JobQueue
from textgraph_core.trainers.monitor import Monitor
from textgraph_core.trainers.planned import is_done, keep
from textgraph_core.trainers.training import train
from textgraph_core.trainers.validation import StoppedError
from textgraph_core.translation import Phrase

REPORT_SECONDS = 0.25
# Staying a while spares the next job the seconds that loading torch takes.
IDLE_SECONDS = 45

# Silent unless this module is the main program, whose output goes to the workspace's worker.log.
log = logging.getLogger(__name__)
log.addHandler(logging.NullHandler())


class JobMonitor(Monitor):
    def __init__(self, queue: JobQueue, job: Job) -> None:
        super().__init__(queue.folder(job.id))
        self.queue, self.job = queue, job
        self._reported = 0.0

    def stage(self, text: str) -> None:
        self.job.message, self.job.in_epochs, self.job.share = text, False, None
        self.queue.save(self.job)

    def advance(self, text: str, share: float) -> None:
        if text != self.job.message or self._is_due():
            self.job.message, self.job.in_epochs, self.job.share = text, False, share
            self.queue.save(self.job)

    def member(self, text: str) -> None:
        self.job.member, self.job.history, self.job.planned_epochs = text, [], 0

    def note(self, text: str) -> None:
        super().note(text)
        self.job.notes = self.notes
        self.queue.save(self.job)

    def device(self, choice: DeviceChoice) -> None:
        self.job.device = choice.reason

    def epochs(self, history: list[Epoch], planned: int) -> None:
        self.job.history, self.job.planned_epochs = history, planned
        if self._is_due():
            self.job.message, self.job.in_epochs = Phrase("Training"), True
            self.queue.save(self.job)

    def should_stop(self) -> bool:
        return self.queue.is_stopping(self.job.id)

    def _is_due(self) -> bool:
        if is_due := time.monotonic() - self._reported > REPORT_SECONDS:
            self._reported = time.monotonic()
        return is_due


def prepare_views(
    workspace: Workspace, job: Job, is_needed_elsewhere: Callable[[], object]
) -> None:
    """So that the first look at the job's run has no wait."""
    if job.request.sweep or is_needed_elsewhere() or not workspace.has("run", job.id):
        return
    try:
        for _ in findings.preparing(workspace.run(job.id), workspace.dataset(job.dataset)):
            if is_needed_elsewhere():
                return
    except Exception:  # the view will try again, and say what is wrong
        log.exception("Preparing the views of %s failed", job.id)


def run_job(queue: JobQueue, job_id: str) -> None:
    """Turn a queued job into a run, or record why not."""
    workspace = queue.workspace
    with queue.holding(job_id):
        job = queue.read(job_id)
        if job is None or job.state != "queued":
            return
        try:
            job.state = "running"
            monitor = JobMonitor(queue, job)
            monitor.stage(Phrase("Starting"))
            if not is_done(workspace, job.id):  # the command line may have trained the same cell
                dataset = workspace.dataset(job.dataset)
                keep(workspace, train(dataset, job.request, monitor, workspace, run_id=job.id))
        except StoppedError:
            pass
        except Exception as error:
            queue.fail(job, describe_failure(error))
            log.exception("Job %s failed", job_id)
            return
        remove_folder(queue.folder(job_id))


def work(queue: JobQueue, idle_seconds: float = IDLE_SECONDS) -> None:
    def waiting() -> list[Job]:
        return [job for job in queue.jobs() if job.state == "queued"]

    with suppress(Timeout):
        while True:
            with queue.lock("worker").acquire(timeout=2):
                queue.starting_mark.unlink(missing_ok=True)
                queue.tidy()
                deadline = time.monotonic() + idle_seconds
                while (jobs := waiting()) or time.monotonic() < deadline:
                    if jobs:
                        run_job(queue, jobs[0].id)
                        prepare_views(queue.workspace, jobs[0], waiting)
                        deadline = time.monotonic() + idle_seconds
                    else:
                        time.sleep(0.1)
            # A job queued just before the lock was freed has started no worker of its own.
            if not waiting():
                return


if __name__ == "__main__":
    logging.basicConfig()
    if sys.platform != "win32":
        os.nice(10)
    with own_process():
        work(JobQueue(Workspace(Path(sys.argv[1]))))
