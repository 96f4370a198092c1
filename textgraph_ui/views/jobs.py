"""Jobs as they run, and the run that the latest one became."""

import streamlit as st

from textgraph_core.runs.records import RunInfo
from textgraph_core.trainers.jobs import Job
from textgraph_ui import charts, plain, state, store, widgets
from textgraph_ui.selection import Selection
from textgraph_ui.views.confusion import score_line

REFRESH_SECONDS = 0.7
LISTED = 4


def show(selection: Selection) -> None:
    jobs = store.queue().jobs()
    active = [job.id for job in jobs if job.state in ("queued", "running")]
    if active:
        st.fragment(_watch, run_every=REFRESH_SECONDS)(active)
    stored = {info.id for info in store.queue().workspace.datasets()}
    for job in jobs:
        # A job whose dataset is gone has no page of its own, so it shows on every one.
        if job.id not in active and (
            job.dataset == selection.dataset_id or job.dataset not in stored
        ):
            _broken(job)
    wanted = state.get("job")
    latest = next(
        (run for run in selection.runs if run.id == wanted), next(iter(selection.runs), None)
    )
    if latest:
        run_card(latest, selection.dataset_id, with_curves=not active)
    elif not jobs:
        plain.notice(
            "Nothing has been trained on this dataset yet. Press Train; you may close the "
            "tab meanwhile."
        )


def run_card(run: RunInfo, dataset_id: str, with_curves: bool = True) -> None:
    with st.container(border=True, key="run_card"):
        with widgets.row():
            st.html(
                plain.html(
                    "<div><b>{}</b> · {} in {:.1f} s</div>",
                    run.name,
                    "stopped" if run.stopped else "trained",
                    run.seconds,
                )
            )
            for caption, page in (("See its errors", "errors"), ("See its graphs", "document")):
                if st.button(caption):
                    state.open_dataset(dataset_id, run.id)
                    state.go(page, errors=None, pane=None)
        plain.text(
            score_line(run)
            if run.test or run.validation
            else "Too few documents to hold any out, so there is no score."
        )
        if with_curves and run.history:
            charts.learning_curves(run.history, len(run.history), "finished")
        facts = [
            f"Epoch {run.best_epoch} of {len(run.history)} was chosen on validation."
            if run.history and run.validation
            else "",
            f"Device: {run.device}" if run.device else "",
            f"Word vectors: {run.vectors}." if run.vectors else "",
        ]
        plain.caption(" ".join(filter(None, [*facts, *run.notes])))


def _watch(watched: list[str]) -> None:
    queue = store.queue()
    jobs = [job for job in queue.jobs() if job.state in ("queued", "running")]
    if [job.id for job in jobs] != watched:
        st.rerun()
    queue.ensure_worker()
    waiting = [job for job in jobs if job.state == "queued"]
    for job in jobs:
        if job.state == "running":
            _running(job)
    for job in waiting[:LISTED]:
        with widgets.row(border=True, key=f"case_{job.id}"):
            st.html(
                plain.html(
                    "<div>{} · {}</div>", _title(job), "starting" if job is jobs[0] else "waiting"
                )
            )
            st.button("Cancel", key=f"cancel_{job.id}", on_click=queue.stop, args=(job.id,))
    if len(waiting) > LISTED:
        plain.caption(f"And {len(waiting) - LISTED} more in the queue.")


def _running(job: Job) -> None:
    queue = store.queue()
    with st.container(border=True, key="running_job"):
        with widgets.row():
            st.html(plain.html("<div>{}</div>", _title(job)))
            stopping = queue.is_stopping(job.id)
            st.button(
                "Stopping…" if stopping else "Stop and keep the best epoch",
                key=f"stop_{job.id}",
                disabled=stopping,
                on_click=queue.stop,
                args=(job.id,),
            )
        status = job.message
        if status == "Training":
            left = (
                "" if job.seconds_left is None else f" · at most {duration(job.seconds_left)} left"
            )
            status = (
                f"Epoch {min(len(job.history) + 1, job.planned_epochs)} of "
                f"{job.planned_epochs}{left}"
            )
        status = f"{job.member} · {status}" if job.member else status
        st.progress(len(job.history) / max(job.planned_epochs, 1), status)
        charts.learning_curves(job.history, job.planned_epochs, "running")
        if job.device:
            plain.caption(f"Device: {job.device}")
        for note in job.notes:
            plain.notice(note)


def _broken(job: Job) -> None:
    queue = store.queue()
    with st.container(border=True):
        with widgets.row():
            st.html(plain.html("<div>{} · {}</div>", _title(job), job.state))
            caption = (
                "Go on from the last checkpoint" if queue.has_checkpoint(job.id) else "Start again"
            )
            st.button(caption, key=f"resume_{job.id}", on_click=queue.resume, args=(job.id,))
            st.button("Discard", key=f"discard_{job.id}", on_click=queue.stop, args=(job.id,))
        plain.notice(job.message, "error")


def _title(job: Job) -> str:
    return plain.html("<b>{}</b> on {}", job.request.name, job.dataset_name)


def duration(seconds: float) -> str:
    return f"{seconds:.0f} s" if seconds < 90 else f"{seconds / 60:.0f} min"
