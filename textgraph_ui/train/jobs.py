"""Jobs as they run, and the run that the latest one became."""

import time
from functools import partial

import pandas as pd
import streamlit as st
from markupsafe import Markup

from textgraph_core.analysis.comparison import score_line
from textgraph_core.figures import duration, listed
from textgraph_core.models import entry_of
from textgraph_core.runs.records import Epoch, RunInfo
from textgraph_core.runs.reproduce import changed_settings
from textgraph_core.trainers.jobs import Job
from textgraph_ui import actions, charts, plain, saving, state, store, widgets
from textgraph_ui.actions import Done
from textgraph_ui.data.versions import effect_of
from textgraph_ui.selection import Selection

REFRESH_SECONDS, CURVE_SECONDS = 0.7, 2.5
LISTED = 4


def show(selection: Selection) -> None:
    jobs = store.queue().jobs()
    active = [job.id for job in jobs if job.is_pending]
    if active:
        st.fragment(_watch, run_every=REFRESH_SECONDS)(active)
    for job in reversed(jobs):  # of every dataset: after a restart, another one is selected
        if not job.is_pending:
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
                    run.title,
                    "stopped" if run.stopped else "trained",
                    run.seconds,
                )
            )
            for caption, page in (("See its errors", "errors"), ("See its graphs", "document")):
                actions.link(
                    caption,
                    partial(state.go_to_run, dataset_id, run.id, page),
                    f"{page}_of_{run.id}",
                )
        plain.text(
            score_line(run)
            if run.test or run.validation
            else "Too few documents to hold any out, so there is no score."
        )
        workspace = store.queue().workspace
        datasets = workspace.datasets()
        version = next((info for info in datasets if info.id == dataset_id and info.parent), None)
        if version and (effect := effect_of(run, version, datasets, workspace.runs())):
            plain.notice(f"{version.change} {effect}")
        if with_curves and run.history:
            charts.learning_curves(run.history, len(run.history), "finished")
            saving.table_file(pd.DataFrame(map(dict, run.history)), "epochs")
        if with_curves and run.candidates and run.validation:
            st.html(_candidates(run))
            saving.table_file(pd.DataFrame(map(dict, run.candidates)), "candidates")
        facts = [
            _recipe(run),
            f"Epoch {run.best_epoch} of {len(run.history)} was chosen on validation."
            if run.history and run.validation
            else "",
            f"Device: {run.device}" if run.device else "",
            f"Word vectors: {run.vectors}." if run.vectors else "",
            f"Encoder: {run.encoder}." if run.encoder else "",
        ]
        plain.caption(" ".join(filter(None, [*facts, *run.notes])))


def _recipe(run: RunInfo) -> str:
    changed = changed_settings(run)
    names = listed([name.replace("_", " ") for name in changed])
    return f"Recipe: {entry_of(run.model).recipe_name(run.recipe)}" + (
        f", with other values for {names}." if changed else "."
    )


def _candidates(run: RunInfo) -> Markup:
    rows = [
        (
            one.name + " (kept)" * one.kept,
            f"{one.validation_accuracy:.1%}",
            f"{one.validation_error:.3f}",
        )
        for one in run.candidates
    ]
    return plain.facts(rows, ["Tried", "Validation accuracy", "Brier score; the lowest is kept"])


def _watch(watched: list[str]) -> None:
    queue = store.queue()
    jobs = queue.pending()
    if [job.id for job in jobs] != watched or actions.page_is_outdated():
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
            actions.button("Cancel", partial(_stop, job, "Cancelled"), f"cancel_{job.id}")
    if len(waiting) > LISTED:
        plain.caption(f"And {len(waiting) - LISTED} more in the queue.")


def _running(job: Job) -> None:
    queue = store.queue()
    with st.container(border=True, key="running_job"):
        with widgets.row():
            st.html(plain.html("<div>{}</div>", _title(job)))
            stopping = queue.is_stopping(job.id)
            actions.button(
                "Stopping…" if stopping else "Stop and keep the best epoch",
                partial(_stop, job, "Stopping"),
                f"stop_{job.id}",
                disabled=stopping,
            )
        status, share = job.message, len(job.history) / max(job.planned_epochs, 1)
        if job.in_epochs:
            left = (
                "" if job.seconds_left is None else f" · at most {duration(job.seconds_left)} left"
            )
            status = (
                f"Epoch {min(len(job.history) + 1, job.planned_epochs)} of "
                f"{job.planned_epochs}{left}"
            )
        elif job.share:
            status, share = f"{status}, {job.share:.0%}", job.share
        status = f"{job.member} · {status}" if job.member else status
        st.progress(share, status)
        if job.planned_epochs:
            charts.learning_curves(_history_to_draw(job), job.planned_epochs, "running")
        if job.device:
            plain.caption(f"Device: {job.device}")
        for note in job.notes:
            plain.notice(note)


def _history_to_draw(job: Job) -> list[Epoch]:
    """Redrawing the curves takes the browser a core that training needs, so they lag a little."""
    drawn_job, drawn_at, history = st.session_state.get("curves", (None, 0.0, []))
    if drawn_job != job.id or not history or time.monotonic() - drawn_at > CURVE_SECONDS:
        st.session_state["curves"] = (job.id, time.monotonic(), job.history)
        return job.history
    return list(history)


def _broken(job: Job) -> None:
    queue = store.queue()
    with st.container(border=True):
        with widgets.row():
            st.html(plain.html("<div>{} · {}</div>", _title(job), job.state))
            caption = (
                "Go on from the last checkpoint" if queue.has_checkpoint(job.id) else "Start again"
            )
            actions.button(caption, partial(_resume, job), f"resume_{job.id}")
            actions.confirm(
                "Discard",
                [f"Discard {_name(job)}, with what it has learned so far?"],
                "Discard this job",
                partial(_stop, job, "Discarded"),
                f"discard_{job.id}",
            )
        plain.notice(job.message, "error")


def _stop(job: Job, verb: str) -> Done:
    queue = store.queue()
    if queue.read(job.id) is None:
        return Done(f"{_name(job)} has ended already.", kind="info")
    queue.stop(job.id)
    return Done(f"{verb} {_name(job)}.")


def _resume(job: Job) -> Done:
    if not store.queue().resume(job.id):
        return Done(f"{_name(job)} was resumed or discarded already.", kind="info")
    return Done(f"{_name(job)} is in the queue again.")


def _name(job: Job) -> str:
    return f"{job.title} on {job.dataset_name}"


def _title(job: Job) -> str:
    return plain.html("<b>{}</b> on {}", job.title, job.dataset_name)
