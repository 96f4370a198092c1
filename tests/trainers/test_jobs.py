import errno
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest

from tests.support import ROOT, wait_for
from textgraph_core import Request, TextGraphError
from textgraph_core.builders.settings import EDGE_CONTROLS
from textgraph_core.storage import replacing
from textgraph_core.trainers import jobs as jobs_module
from textgraph_core.trainers import sweeps, worker
from textgraph_core.trainers.jobs import JobQueue
from textgraph_core.trainers.steps import GradientSteps

QUICK = Request(model="pdgcn", settings={"epochs": 3})
ENDLESS = Request(model="texting", settings={"epochs": 10_000, "patience": 10_000})


@pytest.fixture
def queue(workspace, toy):
    workspace.add_dataset(toy)
    queue = JobQueue(workspace)
    yield queue
    for process in workers_of(queue):
        process.kill()


def workers_of(queue):
    """The workers that this test's own queue started."""
    root = str(queue.workspace.root)
    return [p for p in psutil.process_iter(["cmdline"]) if root in (p.info["cmdline"] or ())]


def test_jobs_from_two_tabs_queue_up_for_one_worker(queue, toy):
    with ThreadPoolExecutor(2) as tabs:
        jobs = list(
            tabs.map(
                lambda request: JobQueue(queue.workspace).submit(toy.info.id, request),
                [QUICK, QUICK.model_copy(update={"seed": 1})],
            )
        )
    assert len(workers_of(queue)) == 1
    wait_for(lambda: not queue.jobs())
    assert [queue.workspace.run(job.id).info.epochs for job in jobs] == [3, 3]


def test_a_job_outlives_its_starter_and_its_worker_and_can_be_stopped(queue, toy):
    job, waiting = queue.add(toy.info.id, ENDLESS), queue.add(toy.info.id, QUICK)
    starter = "from textgraph_core.trainers.jobs import *; JobQueue(Workspace()).ensure_worker()"
    subprocess.run([sys.executable, "-c", starter], cwd=ROOT, check=True)
    wait_for(lambda: queue.has_checkpoint(job.id))
    running = queue.read(job.id)
    assert (running.state, queue.read(waiting.id).state) == ("running", "queued")
    assert running.device
    assert running.seconds_left > 0
    queue.stop(waiting.id)
    assert queue.read(waiting.id) is None

    workers_of(queue)[0].kill()
    wait_for(lambda: queue.read(job.id).state == "interrupted")
    assert "ended unexpectedly" in queue.read(job.id).message
    first_epoch = running.history[0]

    queue.resume(job.id)
    wait_for(lambda: queue.read(job.id).message == "Training")
    queue.stop(job.id)
    wait_for(lambda: queue.read(job.id) is None)
    run = queue.workspace.run(job.id)
    assert run.info.stopped
    assert run.info.history[0] == first_epoch  # down to its seconds, so it was not trained again
    assert run.info.test.accuracy > 0.75


@pytest.mark.parametrize(
    ("failure", "message"),
    [
        (MemoryError(), "out of memory"),
        (RuntimeError("DefaultCPUAllocator: can't allocate memory"), "out of memory"),
        (KeyError("x"), "unexpected"),
    ],
)
def test_a_failed_job_says_why_and_the_next_one_runs(queue, toy, monkeypatch, failure, message):
    def failing(*_):
        raise failure

    job, following = queue.add(toy.info.id, QUICK), queue.add(toy.info.id, Request(model="tfidf"))
    with monkeypatch.context() as patch:
        patch.setattr(GradientSteps, "run_epoch", failing)
        worker.work(queue, idle_seconds=0)
    assert queue.read(job.id).state == "failed"
    assert message in queue.read(job.id).message
    assert queue.workspace.run(following.id).info.test


def test_a_full_disk_leaves_no_half_run_and_the_job_can_go_on(queue, toy, trained, monkeypatch):
    workspace, write_bytes = queue.workspace, Path.write_bytes
    workspace.add_run(trained("tfidf"))
    job = queue.add(toy.info.id, QUICK)

    def until_full(path, content):
        if path.suffix == ".safetensors":
            write_bytes(path, content[:10])
            raise OSError(errno.ENOSPC, "No space left on device")
        return write_bytes(path, content)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "write_bytes", until_full)
        worker.run_job(queue, job.id)
    assert "disk is full" in queue.read(job.id).message
    assert [path.name for path in (workspace.root / "runs").iterdir()] == [trained("tfidf").info.id]
    assert workspace.run(trained("tfidf").info.id).predictor.predict(["barn"]) == ["farm"]

    monkeypatch.setattr(queue, "ensure_worker", lambda: worker.work(queue, idle_seconds=0))
    queue.resume(job.id)
    assert workspace.run(job.id).info.epochs == 3


def test_the_same_job_or_sweep_is_queued_once(queue, toy, monkeypatch):
    monkeypatch.setattr(JobQueue, "ensure_worker", lambda _: None)
    with ThreadPoolExecutor(4) as tabs:
        jobs = tabs.map(lambda _: JobQueue(queue.workspace).submit(toy.info.id, QUICK), range(4))
        assert len({job.id for job in jobs}) == len(queue.jobs()) == 1
    one, other = (sweeps.submit_sweep(queue, toy.info.id, QUICK, "d", [2, 3], 1) for _ in range(2))
    assert (one.id, len(queue.jobs())) == (other.id, 3)


@pytest.mark.parametrize("worker_starts", [True, False])
def test_a_disk_that_fills_while_a_job_waits(queue, toy, monkeypatch, worker_starts):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    job = queue.add(toy.info.id, QUICK)
    for _ in range(2):  # the second time after "Start again"
        with monkeypatch.context() as patch:
            patch.setattr(Path, "write_bytes", full)
            patch.setattr(jobs_module, "_start_worker", full)
            worker.run_job(queue, job.id) if worker_starts else queue.ensure_worker()
        assert queue.read(job.id).state == "failed"
        assert "disk is full" in queue.read(job.id).message
        with monkeypatch.context() as patch:
            patch.setattr(queue, "ensure_worker", lambda: None)
            assert (queue.resume(job.id), queue.resume(job.id)) == (True, False)


def test_a_worker_that_cannot_start_fails_the_waiting_job(queue, toy, monkeypatch):
    monkeypatch.setenv("PYTHONHOME", "no-such-folder")
    job = queue.submit(toy.info.id, QUICK)
    wait_for(lambda: queue.read(job.id).state == "failed", seconds=30)
    assert "could not start" in queue.read(job.id).message


def test_what_a_kill_leaves_is_cleared_but_not_what_is_being_written(queue, toy):
    runs = queue.workspace.root / "runs"
    killed = (
        "import os, sys; from pathlib import Path; from textgraph_core.storage import replacing\n"
        "with replacing(Path(sys.argv[1], 'run')) as scratch: scratch.mkdir(); os._exit(9)"
    )
    subprocess.run([sys.executable, "-c", killed, runs], cwd=ROOT, check=False)
    assert list(runs.iterdir())
    with replacing(runs / "slow") as scratch:
        scratch.mkdir()
        worker.work(queue, idle_seconds=0)
    assert [path.name for path in runs.iterdir()] == ["slow"]


def test_a_job_that_was_killed_after_saving_does_not_come_back(queue, toy, trained):
    run = trained("tfidf")
    queue.add(toy.info.id, QUICK, run.info.id)
    queue.workspace.add_run(run)
    worker.work(queue, idle_seconds=0)
    queue.workspace.delete("run", run.info.id)
    assert queue.jobs() == []


def test_a_job_whose_dataset_was_deleted(queue, toy):
    job = queue.add(toy.info.id, QUICK)
    queue.workspace.delete("dataset", toy.info.id)
    worker.run_job(queue, job.id)
    assert "There is no dataset" in queue.read(job.id).message


def test_a_sweep_is_chosen_on_validation(queue, toy):
    sweep = sweeps.queue_sweep(queue, toy.info.id, QUICK, "edges", EDGE_CONTROLS, seeds=2)
    worker.work(queue, idle_seconds=0)
    runs = [run for run in queue.workspace.runs() if run.sweep == sweep.id]
    assert {(run.settings["edges"], run.seed) for run in runs} == {
        (e, s) for e in EDGE_CONTROLS for s in (0, 1)
    }
    for run in runs:
        run.validation.accuracy = 0.9 if run.settings["edges"] == "none" else 0.5
        run.test.accuracy = 0.01 * run.seed + (0.9 if run.settings["edges"] == "real" else 0.5)
    results = sweeps.sweep_results(sweep, runs)
    assert results.best == ["none"]
    sweeps.delete_sweep(queue, sweep)
    assert not [run for run in queue.workspace.runs() if run.sweep]


def test_a_sweep_with_one_bad_value_queues_nothing(queue, toy):
    with pytest.raises(TextGraphError, match="from 1 to"):
        sweeps.queue_sweep(queue, toy.info.id, QUICK, "d", [2, 0], seeds=1)
    assert queue.jobs() == []


def test_a_sweep_that_is_deleted_mid_run_leaves_no_run(queue, toy, monkeypatch):
    sweep = sweeps.queue_sweep(queue, toy.info.id, QUICK, "d", [2, 3], seeds=1)
    run_epoch = GradientSteps.run_epoch

    def deleting(*arguments):
        sweeps.delete_sweep(JobQueue(queue.workspace), sweep)
        return run_epoch(*arguments)

    monkeypatch.setattr(GradientSteps, "run_epoch", deleting)
    worker.work(queue, idle_seconds=0)
    assert (queue.jobs(), [run for run in queue.workspace.runs() if run.sweep]) == ([], [])
