"""What surrounds every page: styles, the URL, and a message in place of any traceback."""

import json
from collections.abc import Callable
from pathlib import Path

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from textgraph_core.translation import current_language, language, tr
from textgraph_core.translation.catalogues import ENGLISH
from textgraph_ui import actions, plain, reader, server, state

STYLES = (Path(__file__).parent / "styles.css").read_text(encoding="utf-8")


def show(pages: Callable[[], list[StreamlitPage]]) -> None:
    state.read_url()
    with language(reader.wanted_language()):
        _show(st.navigation(pages(), position="top"))


def _show(page: StreamlitPage) -> None:
    st.set_page_config(page_title=f"{page.title} · TextGraph Lab", page_icon="🕸️", layout="wide")
    size = "html { font-size: 18px; }" * state.presenting()
    st.html(f"<style>{STYLES}{size}{_streamlits_words()}</style>")
    with st.container(key="language"):
        # A browser chooses between a character's Chinese and Japanese shapes by this.
        script = f"<script>document.documentElement.lang = '{current_language()}'</script>"
        st.html(script, unsafe_allow_javascript=True)
    with server.WARMING:
        pass
    try:
        actions.follow_up()
        page.run()
    except Exception as error:
        report(error)
    actions.show_news()
    state.write_url()


def _streamlits_words() -> str:
    """Streamlit has no translations, so ours are laid over the words that people meet most."""
    words = {
        "[data-testid=stFileUploaderDropzone] button p": tr("Upload"),
        "[data-testid=stFileUploaderDropzoneInstructions] span": tr(
            "Up to {megabytes} MB", megabytes=st.get_option("server.maxUploadSize")
        ),
        "[data-testid=InputInstructions] span": "↵",
    }
    return "".join(
        f"{place} {{ font-size: 0; }} "
        f"{place}::after {{ content: {json.dumps(ours, ensure_ascii=False)}; font-size: .87rem; }}"
        for place, ours in words.items()
        if current_language() != ENGLISH
    )


def report(error: Exception) -> bool:
    plain.notice(actions.described(error), "error")
    return True
