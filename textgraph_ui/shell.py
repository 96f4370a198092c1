"""What surrounds every page: styles, the URL, and a message in place of any traceback."""

from pathlib import Path

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from textgraph_ui import actions, plain, server, state

STYLES = (Path(__file__).parent / "styles.css").read_text(encoding="utf-8")


def show(page: StreamlitPage) -> None:
    st.set_page_config(page_title=f"{page.title} · TextGraph Lab", page_icon="🕸️", layout="wide")
    state.read_url()
    st.html(f"<style>{STYLES}{'html { font-size: 18px; }' if state.presenting() else ''}</style>")
    with server.WARMING:
        pass
    try:
        actions.follow_up()
        page.run()
    except Exception as error:
        report(error)
    actions.show_news()
    state.write_url()


def report(error: Exception) -> bool:
    plain.notice(actions.described(error), "error")
    return True
