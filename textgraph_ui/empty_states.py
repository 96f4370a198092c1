"""What a page says when it has nothing to show, always with the way forward."""

from functools import partial

import streamlit as st

from textgraph_core.data.catalogue import CATALOGUE, Entry, fetch
from textgraph_core.data.samples import FIRST
from textgraph_core.errors import TextGraphError
from textgraph_core.models import DEFAULT_MODEL, entry_of
from textgraph_core.runs.records import Request
from textgraph_core.runs.workspace import Workspace
from textgraph_ui import actions, plain, state
from textgraph_ui.queueing import start_training
from textgraph_ui.selection import Selection


def has_run(selection: Selection, model: str = DEFAULT_MODEL, need: str = "a trained run") -> bool:
    selection.require()
    if selection.run_id:
        return True
    plain.notice(f"This page needs {need}, and {selection.dataset_name} has none yet.")
    if has_documents(selection):
        actions.button(
            f"Train {entry_of(model).title} on it",
            partial(start_training, selection.dataset_id, Request(model=model)),
            f"train_{model}_{selection.dataset_id}",
            type="primary",
        )
    st.button("Use the sample instead", on_click=state.open_dataset, args=(FIRST,))
    return False


def has_documents(selection: Selection) -> bool:
    if selection.has_documents:
        return True
    if entry := CATALOGUE.get(selection.dataset_id):
        plain.notice(f"The documents of {entry.name} are not fetched yet. {entry.about}.")
        if st.button(f"Fetch {entry.name}") and fetch_with_progress(entry):
            st.rerun()
    else:
        selection.require()
        plain.notice(
            f"The documents of {selection.dataset_name} are not in this workspace. Its runs "
            "still classify typed text and files. A file's documents come back if you add that "
            "file again on the Data page. An edited version's come back only with a run that was "
            "exported with them."
        )
    return False


def fetch_with_progress(entry: Entry) -> bool:
    bar = st.progress(0.0, f"Fetching {entry.name}")

    def advance(share: float) -> None:
        bar.progress(share, f"{'Reading' if share >= 1 else 'Fetching'} {entry.name}")

    try:
        fetch(entry, Workspace(), advance)
    except TextGraphError as error:
        plain.notice(str(error), "error")
        return False
    finally:
        bar.empty()
    return True
