"""The catalogue of public datasets."""

import streamlit as st

from textgraph_core.data.catalogue import CATALOGUE
from textgraph_core.runs.workspace import Workspace
from textgraph_core.translation import tr
from textgraph_ui import empty_states, plain, state, widgets


def show() -> None:
    workspace = Workspace()
    plain.caption(
        tr(
            "Each is downloaded once from its public source and checked against its checksum. It "
            "belongs to its authors."
        )
    )
    for entry in CATALOGUE.values():
        stored = workspace.has("dataset", entry.id)
        with widgets.row(border=True, wrap=False, key=f"case_{entry.id}"):
            st.html(
                plain.html("<div><b>{}</b> · {}</div>", entry.name, entry.about)
                + plain.small(entry.credit)
            )
            clicked = st.button(
                tr("Open") if stored else tr("Fetch"), key=f"fetch_{entry.id}", width=90
            )
        if clicked and (stored or empty_states.fetch_with_progress(entry)):
            state.open_dataset(entry.id)
            state.put(data="dataset")
            st.rerun()
