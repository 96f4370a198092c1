"""TextGraph Lab. Start it with `streamlit run app.py`."""

import streamlit as st

from textgraph_ui import server, shell


def main() -> None:
    pages = [
        st.Page("pages/document.py", title="Document graph", default=True),
        st.Page("pages/learn.py", title="Learn"),
        st.Page("pages/labels.py", title="Label graph"),
        st.Page("pages/errors.py", title="Errors"),
        st.Page("pages/data.py", title="Data"),
        st.Page("pages/train.py", title="Train"),
        st.Page("pages/compare.py", title="Compare"),
        st.Page("pages/apply.py", title="Apply"),
    ]
    shell.show(st.navigation(pages, position="top"))


# With a plain script, a direct link to a page on a fresh server would skip this file.
app = st.App(
    main,
    routes=server.ROUTES,
    middleware=server.MIDDLEWARE,
    lifespan=server.lifespan,
    on_script_error=shell.report,
)
