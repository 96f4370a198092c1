"""Is it learning, and how long is left?"""

import streamlit as st

from textgraph_ui import empty_states, selection, widgets
from textgraph_ui.views import jobs, run_list, train_form

with widgets.row(wrap=False):
    chosen = selection.pick(with_run=False)
    view = widgets.switch("training", {"jobs": "New run", "runs": "Saved runs"})
    selection.page_menu(at_end=True)

if view == "runs":
    run_list.show(chosen)
else:
    form, progress = st.columns([1, 2], gap="medium")
    with form:
        if empty_states.has_documents(chosen):
            train_form.show(chosen, beside=progress.container())
    with progress:
        jobs.show(chosen)
