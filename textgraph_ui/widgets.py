"""Widgets whose value is part of the selection, and so of the URL."""

from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st

from textgraph_ui import state


def controlled(key: str, value: Any, changed: Callable[[Any], None]) -> dict[str, Any]:
    """Arguments for a widget that shows `value` and reports the user's changes to `changed`."""
    st.session_state[key] = value
    return {"key": key, "on_change": lambda: changed(st.session_state[key])}


def bound(name: str, value: Any) -> dict[str, Any]:
    return controlled(f"{name}_widget", value, lambda new: state.put(**{name: new}))


def switch(name: str, views: Mapping[str, str]) -> str:
    """A row of buttons for a page's views. `views` maps names in the URL to our own captions."""
    chosen = state.get_choice(name, list(views))
    st.segmented_control(
        "View",
        list(views),
        format_func=views.__getitem__,
        required=True,
        label_visibility="collapsed",
        **bound(name, chosen),
    )
    return chosen


def select(label: str, name: str, options: Mapping[str, str], **layout: Any) -> str:
    """A select box, in which users' text is safe. `options` maps values to what is shown."""
    chosen = state.get_choice(name, list(options))
    st.selectbox(
        label, list(options), format_func=options.__getitem__, **bound(name, chosen), **layout
    )
    return chosen


def row(**layout: Any) -> Any:
    return st.container(horizontal=True, **{"vertical_alignment": "center", **layout})


def download(label: str, content: Callable[[], bytes], file_name: str, **layout: Any) -> None:
    """`content` is only computed on a click."""
    st.download_button(
        label, content, file_name, on_click="ignore", icon=":material/download:", **layout
    )
