"""What surrounds every page: styles, the URL, and a message in place of any traceback."""

import logging
from pathlib import Path

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from textgraph_core.errors import TextGraphError, describe_failure
from textgraph_ui import plain, server, state

STYLES = (Path(__file__).parent / "styles.css").read_text(encoding="utf-8")


def show(page: StreamlitPage) -> None:
    st.set_page_config(page_title=f"{page.title} · TextGraph Lab", page_icon="🕸️", layout="wide")
    state.read_url()
    st.html(f"<style>{STYLES}{'html { font-size: 18px; }' if state.presenting() else ''}</style>")
    with server.WARMING:
        pass
    try:
        page.run()
    except Exception as error:
        report(error)
    state.write_url()


def report(error: Exception) -> bool:
    if not isinstance(error, TextGraphError):
        logging.getLogger(__name__).error("A page failed", exc_info=error)
    plain.notice(describe_failure(error), "error")
    return True
