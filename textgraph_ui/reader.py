"""The language of this tab: the link's, or else the browser's."""

from collections.abc import Callable
from datetime import datetime
from typing import Any, Literal

import streamlit as st
from babel.dates import format_skeleton

from textgraph_core.translation import current_language, language
from textgraph_core.translation.catalogues import language_for
from textgraph_ui import state


def wanted_language() -> str:
    return language_for(state.get("lang") or st.context.locale)


def moment(time: datetime) -> str:
    """Such as "Jan 5 14:30", in this computer's time zone."""
    local = time.astimezone()
    return f"{format_skeleton('MMMd', local.date(), locale=current_language())} {local:%H:%M}"


def later[**P, T](function: Callable[P, T]) -> Callable[P, T]:
    """For what Streamlit calls outside the page's own run: a callback, a download or a fragment."""
    return language(current_language())(function)


def fragment[**P](function: Callable[P, None], seconds: float | None) -> Callable[P, None]:
    """It is drawn again every so many `seconds`."""
    return st.fragment(later(function), run_every=seconds)


def dialog(
    title: str, width: Literal["medium", "large"], draw: Callable[..., None], *of: Any
) -> None:
    st.dialog(title, width=width)(later(draw))(*of)
