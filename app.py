"""TextGraph Lab. Start it with `streamlit run app.py`."""

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from textgraph_core.translation import tr
from textgraph_ui import server, shell


def pages() -> list[StreamlitPage]:
    return [
        st.Page("pages/document.py", title=tr("Document graph"), default=True),
        st.Page("pages/learn.py", title=tr("Learn")),
        st.Page("pages/labels.py", title=tr("Label graph")),
        st.Page("pages/errors.py", title=tr("Errors")),
        st.Page("pages/data.py", title=tr("Data")),
        st.Page("pages/train.py", title=tr("Train")),
        st.Page("pages/compare.py", title=tr("Compare")),
        st.Page("pages/apply.py", title=tr("Apply")),
    ]


def main() -> None:
    shell.show(pages)


# With a plain script, a direct link to a page on a fresh server would skip this file.
app = st.App(
    main,
    routes=server.ROUTES,
    middleware=server.MIDDLEWARE,
    lifespan=server.lifespan,
    on_script_error=shell.report,
)
