"""Is it learning, and how long is left?"""

import streamlit as st

from textgraph_core.translation import tr
from textgraph_ui import empty_states, selection, store, widgets
from textgraph_ui.train import form, jobs, run_list

with widgets.row(wrap=False):
    chosen = selection.pick(with_run=False)
    view = widgets.switch("training", {"jobs": tr("New run"), "runs": tr("Saved runs")})
    selection.page_menu(at_end=True)

if view == "runs":
    run_list.show(chosen)
else:
    left, progress = st.columns([1, 2], gap="medium")
    with left:
        if empty_states.has_documents(chosen):
            form.show(chosen, beside=progress.container())
            store.queue().expect_job()
    with progress:
        jobs.show(chosen)
