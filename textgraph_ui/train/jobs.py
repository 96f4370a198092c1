"""Jobs as they run, and the run that the latest one became."""

import time
from functools import partial

import pandas as pd
import streamlit as st
from markupsafe import Markup

from textgraph_core.analysis.comparison import score_line
from textgraph_core.figures import duration, listed
from textgraph_core.models import entry_of
from textgraph_core.pictures.markup import say
from textgraph_core.runs.records import Epoch, RunInfo
from textgraph_core.runs.reproduce import changed_settings
from textgraph_core.trainers.jobs import Job
from textgraph_core.translation import clauses, sentences, tr, translated
from textgraph_core.translation.terms import setting_words, term
from textgraph_ui import actions, charts, plain, reader, saving, state, store, widgets
from textgraph_ui.actions import Done
from textgraph_ui.data.versions import effect_of
from textgraph_ui.selection import Selection

REFRESH_SECONDS, CURVE_SECONDS = 0.7, 2.5
LISTED = 4


def show(selection: Selection) -> None:
    jobs = store.queue().jobs()
    selection.catch_up()
    active = [job.id for job in jobs if job.is_pending]
    if active:
        reader.fragment(_watch, REFRESH_SECONDS)(active)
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
            tr(
                "Nothing has been trained on this dataset yet. Press Train; you may close the tab "
                "meanwhile."
            )
        )


def run_card(run: RunInfo, dataset_id: str, with_curves: bool = True) -> None:
    with st.container(border=True, key="run_card"):
        with widgets.row():
            took = (
                tr("stopped in {seconds:.1f} s", seconds=run.seconds)
                if run.stopped
                else tr("trained in {seconds:.1f} s", seconds=run.seconds)
            )
            st.html(plain.html("<div><b>{}</b> · {}</div>", run.title, took))
            for caption, page in (
                (tr("See its errors"), "errors"),
                (tr("See its graphs"), "document"),
            ):
                actions.link(
                    caption,
                    partial(state.go_to_run, dataset_id, run.id, page),
                    f"{page}_of_{run.id}",
                )
        plain.text(
            score_line(run)
            if run.test or run.validation
            else tr("Too few documents to hold any out, so there is no score.")
        )
        workspace = store.queue().workspace
        datasets = workspace.datasets()
        version = next((info for info in datasets if info.id == dataset_id and info.parent), None)
        if version and (effect := effect_of(run, version, datasets, workspace.runs())):
            plain.notice(sentences(version.change, effect))
        if with_curves and run.history:
            charts.learning_curves(run.history, len(run.history), run.title, "finished")
            saving.table_file(pd.DataFrame(map(dict, run.history)), "epochs")
        if with_curves and run.candidates and run.validation:
            st.html(_candidates(run))
            saving.table_file(pd.DataFrame(map(dict, run.candidates)), "candidates")
        facts = [
            _recipe(run),
            tr(
                "Epoch {number} of {total} was chosen on validation.",
                number=run.best_epoch,
                total=len(run.history),
            )
            if run.history and run.validation
            else "",
            tr("Device: {reason}", reason=run.device) if run.device else "",
            tr("Word vectors: {vectors}.", vectors=run.vectors) if run.vectors else "",
            tr("Encoder: {encoder}.", encoder=run.encoder) if run.encoder else "",
        ]
        plain.caption(sentences(*facts, *run.notes))


def _recipe(run: RunInfo) -> str:
    recipe = entry_of(run.model).recipe_name(run.recipe)
    if changed := changed_settings(run):
        names = listed(list(map(setting_words, changed)))
        return tr("Recipe: {recipe}, with other values for {names}.", recipe=recipe, names=names)
    return tr("Recipe: {recipe}.", recipe=recipe)


def _candidates(run: RunInfo) -> Markup:
    rows = [
        (
            tr("{name} (kept)", name=one.name) if one.kept else one.name,
            f"{one.validation_accuracy:.1%}",
            f"{one.validation_error:.3f}",
        )
        for one in run.candidates
    ]
    return plain.facts(
        rows, [tr("Tried"), tr("Validation accuracy"), tr("Brier score; the lowest is kept")]
    )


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
                    "<div>{} · {}</div>",
                    _title(job),
                    tr("starting") if job is jobs[0] else tr("waiting"),
                )
            )
            actions.button(
                tr("Cancel"),
                partial(_stop, job, tr("Cancelled {job}.", job=job.byline)),
                f"cancel_{job.id}",
            )
    if len(waiting) > LISTED:
        plain.caption(tr("And {count} more in the queue.", count=len(waiting) - LISTED))


def _running(job: Job) -> None:
    queue = store.queue()
    with st.container(border=True, key="running_job"):
        with widgets.row():
            st.html(plain.line(_title(job)))
            stopping = queue.is_stopping(job.id)
            actions.button(
                tr("Stopping…") if stopping else tr("Stop and keep the best epoch"),
                partial(_stop, job, tr("Stopping {job}.", job=job.byline)),
                f"stop_{job.id}",
                disabled=stopping,
            )
        status, share = translated(job.message), len(job.history) / max(job.planned_epochs, 1)
        if job.in_epochs:
            status = tr(
                "Epoch {number} of {total}",
                number=min(len(job.history) + 1, job.planned_epochs),
                total=job.planned_epochs,
            )
            if job.seconds_left is not None:
                status += " · " + tr("at most {time} left", time=duration(job.seconds_left))
        elif job.share:
            status, share = translated(clauses(status, f"{job.share:.0%}")), job.share
        status = f"{translated(job.member)} · {status}" if job.member else status
        st.progress(share, status)
        if job.planned_epochs:
            charts.learning_curves(_history_to_draw(job), job.planned_epochs, job.title, "running")
        if job.device:
            plain.caption(tr("Device: {reason}", reason=job.device))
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
            st.html(plain.html("<div>{} · {}</div>", _title(job), term(job.state)))
            caption = (
                tr("Go on from the last checkpoint")
                if queue.has_checkpoint(job.id)
                else tr("Start again")
            )
            actions.button(caption, partial(_resume, job), f"resume_{job.id}")
            actions.confirm(
                tr("Discard"),
                [tr("Discard {name}, with what it has learned so far?", name=job.byline)],
                tr("Discard this job"),
                partial(_stop, job, tr("Discarded {job}.", job=job.byline)),
                f"discard_{job.id}",
            )
        plain.notice(job.message, "error")


def _stop(job: Job, message: str) -> Done:
    queue = store.queue()
    if queue.read(job.id) is None:
        return Done(tr("{name} has ended already.", name=job.byline), kind="info")
    queue.stop(job.id)
    return Done(message)


def _resume(job: Job) -> Done:
    if not store.queue().resume(job.id):
        return Done(tr("{name} was resumed or discarded already.", name=job.byline), kind="info")
    return Done(tr("{name} is in the queue again.", name=job.byline))


def _title(job: Job) -> str:
    return say("{title} on {dataset}", title=plain.bold(job.title), dataset=job.dataset_name)
