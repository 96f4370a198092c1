"""What does the model see in this text, and what changes with the window or k?"""

import streamlit as st

from textgraph_ui import empty_states, selection, widgets
from textgraph_ui.views import document, document_beside, document_picker, document_why

with widgets.row(wrap=False):
    chosen = selection.pick()
    document_picker.controls(chosen)
    selection.page_menu()

if empty_states.has_run(chosen):
    opened = document_picker.open_document(chosen)
    picture, panel = st.columns([2.75, 1])
    with panel:
        pane = widgets.switch(
            "pane", {"graph": "This model", "models": "All models", "similar": "Similar"}
        )
    with picture:
        scene = None
        if pane == "graph":
            scene = document.graph(opened)
        elif pane == "models":
            document_beside.other_models(opened)
        else:
            document_beside.similar_documents(opened)
    with panel:
        document_why.panel(opened, scene)
