"""What surrounds every page: styles, the URL, and a message in place of any traceback."""

from collections.abc import Callable
from pathlib import Path

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from textgraph_core.translation import language
from textgraph_ui import actions, plain, reader, server, state

STYLES = (Path(__file__).parent / "styles.css").read_text(encoding="utf-8")


def show(pages: Callable[[], list[StreamlitPage]]) -> None:
    state.read_url()
    with language(reader.wanted_language()):
        _show(st.navigation(pages(), position="top"))


def _show(page: StreamlitPage) -> None:
    st.set_page_config(page_title=f"{page.title} · TextGraph Lab", page_icon="🕸️", layout="wide")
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
