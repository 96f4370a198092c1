"""What does the model see in this text, and what changes with the window or k?"""

import streamlit as st

from textgraph_ui import empty_states, selection, widgets
from textgraph_ui.document import beside, picker, picture, why

with widgets.row(wrap=False):
    chosen = selection.pick()
    picker.controls(chosen)
    selection.page_menu()

if empty_states.has_run(chosen):
    opened = picker.open_document(chosen)
    stage, panel = st.columns([2.75, 1])
    with panel:
        pane = widgets.switch(
            "pane", {"graph": "This model", "models": "All models", "similar": "Similar"}
        )
    with stage:
        scene = None
        if pane == "graph":
            scene = picture.graph(opened)
        elif pane == "models":
            beside.other_models(opened)
        else:
            beside.similar_documents(opened)
    with panel:
        why.panel(opened, scene)
