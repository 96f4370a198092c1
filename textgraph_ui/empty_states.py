"""What a page says when it has nothing to show, always with the way forward."""

import streamlit as st

from textgraph_core.data.catalogue import CATALOGUE, Entry, fetch
from textgraph_core.data.samples import ENGLISH
from textgraph_core.errors import TextGraphError
from textgraph_core.models import DEFAULT_MODEL, model_class
from textgraph_core.runs.records import Request
from textgraph_core.runs.workspace import Workspace
from textgraph_ui import plain, state, store
from textgraph_ui.selection import Selection


def has_run(selection: Selection, model: str = DEFAULT_MODEL, need: str = "a trained run") -> bool:
    selection.require()
    if selection.run_id:
        return True
    plain.notice(f"This page needs {need}, and {selection.dataset_name} has none yet.")
    if has_documents(selection) and st.button(
        f"Train {model_class(model).title} on it", type="primary"
    ):
        start_training(selection.dataset_id, Request(model=model))
    st.button("Use the sample instead", on_click=state.open_dataset, args=(ENGLISH,))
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
            "still classify "
            "typed text and files. Add the same file again on the Data page to get the "
            "documents back."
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


def start_training(dataset_id: str, request: Request) -> None:
    """Queue a job, and go to where it can be watched."""
    job = store.queue().submit(dataset_id, request)
    if dataset_id != state.get("dataset"):
        state.open_dataset(dataset_id)
    state.go("train", training="jobs", job=job.id)
