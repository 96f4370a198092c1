"""What a page says when it has nothing to show, always with the way forward."""

from functools import partial

import streamlit as st

from textgraph_core.data.catalogue import CATALOGUE, Entry, fetch
from textgraph_core.data.samples import readers_sample
from textgraph_core.errors import TextGraphError
from textgraph_core.models import DEFAULT_MODEL, entry_of
from textgraph_core.runs.records import Request
from textgraph_core.runs.workspace import Workspace
from textgraph_core.translation import Phrase, tr
from textgraph_ui import actions, plain, state
from textgraph_ui.queueing import start_training
from textgraph_ui.selection import Selection


def has_run(
    selection: Selection, model: str = DEFAULT_MODEL, need: str = Phrase("a trained run")
) -> bool:
    selection.require()
    if selection.run_id:
        return True
    plain.notice(
        tr(
            "This page needs {need}, and {dataset} has none yet.",
            need=need,
            dataset=selection.dataset_name,
        )
    )
    if has_documents(selection):
        actions.button(
            tr("Train {title} on it", title=entry_of(model).title),
            partial(start_training, selection.dataset_id, Request(model=model)),
            f"train_{model}_{selection.dataset_id}",
            type="primary",
        )
    st.button(tr("Use the sample instead"), on_click=state.open_dataset, args=(readers_sample(),))
    return False


def has_documents(selection: Selection) -> bool:
    if selection.has_documents:
        return True
    if entry := CATALOGUE.get(selection.dataset_id):
        plain.notice(
            tr(
                "The documents of {name} are not fetched yet. {about}.",
                name=entry.name,
                about=entry.about,
            )
        )
        if st.button(tr("Fetch {name}", name=entry.name)) and fetch_with_progress(entry):
            st.rerun()
    else:
        selection.require()
        plain.notice(
            tr(
                "The documents of {dataset} are not in this workspace. Its runs still "
                "classify typed text and files. A file's documents come back if you add that file "
                "again on the Data page. An edited version's come back only with a run that was "
                "exported with them.",
                dataset=selection.dataset_name,
            )
        )
    return False


def fetch_with_progress(entry: Entry) -> bool:
    fetching = tr("Fetching {name}", name=entry.name)
    bar = st.progress(0.0, fetching)

    def advance(share: float) -> None:
        bar.progress(share, tr("Reading {name}", name=entry.name) if share >= 1 else fetching)

    try:
        fetch(entry, Workspace(), advance)
    except TextGraphError as error:
        plain.notice(error.message, "error")
        return False
    finally:
        bar.empty()
    return True
