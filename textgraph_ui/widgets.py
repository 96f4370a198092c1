"""Widgets whose value is part of the selection, and so of the URL."""

from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st

from textgraph_core.data.giving_back import excel_suffix
from textgraph_core.data.original import Original
from textgraph_core.data.spreadsheets import fits_workbook
from textgraph_core.translation import current_language, tr, translated
from textgraph_ui import actions, reader, state


def controlled(key: str, value: Any, changed: Callable[[Any], None]) -> dict[str, Any]:
    """Arguments for a widget that shows `value` and reports the user's changes to `changed`."""
    st.session_state[key] = value
    report = actions.reporting()(lambda: changed(st.session_state[key]))
    return {"key": key, "on_change": reader.later(report)}


def bound(name: str, value: Any) -> dict[str, Any]:
    return controlled(f"{name}_widget", value, lambda new: state.put(**{name: new}))


def captions(options: Mapping[Any, str]) -> Callable[[Any], str]:
    """A widget's `format_func`. Phrases are translated now, as Streamlit also calls it later."""
    return {value: translated(caption) for value, caption in options.items()}.__getitem__


def reworded(key: str) -> str:
    """For a select box with captions of ours, which the browser holds in place of the value."""
    drawn_in = st.session_state.setdefault("drawn_in", {})
    if drawn_in.get(key) != current_language() and key in st.session_state:
        st.session_state[key] = st.session_state[key]  # sends it again, with its new caption
    drawn_in[key] = current_language()
    return key


def switch(name: str, views: Mapping[str, str], usual: str | None = None) -> str:
    """A row of buttons for a page's views. `views` maps names in the URL to our own captions."""
    chosen = state.get_choice(name, [usual, *views] if usual else list(views))
    st.segmented_control(
        tr("View"),
        list(views),
        format_func=captions(views),
        required=True,
        label_visibility="collapsed",
        **bound(name, chosen),
    )
    return chosen


def toggle(label: str, name: str, usual: bool = False, **layout: Any) -> bool:
    is_on = state.get_flag(name, usual)

    def changed(on: bool) -> None:
        state.put(**{name: None if on == usual else int(on)})

    st.toggle(label, **controlled(f"{name}_widget", is_on, changed), **layout)
    return is_on


def flip(name: str, when_off: str, when_on: str) -> bool:
    """A button for yes or no. A toggle would keep the focus, and swallow a page's shortcut keys."""
    is_on = bool(state.get(name))
    st.button(
        when_on if is_on else when_off,
        key=f"{name}_widget",
        on_click=lambda: state.put(**{name: None if is_on else 1}),
        type="tertiary",
        icon=":material/filter_list:",
    )
    return is_on


def select(label: str, name: str, options: Mapping[str, str], **layout: Any) -> str:
    """A select box, in which users' text is safe. `options` maps values to what is shown."""
    chosen = state.get_choice(name, list(options))
    state.put(**{name: chosen})  # or it would follow the first option, which may be the newest run
    st.selectbox(
        label, list(options), format_func=captions(options), **bound(name, chosen), **layout
    )
    return chosen


def number[T: (int, float)](label: str, value: T | None, step: T, **layout: Any) -> T | None:
    """A number field with no bounds of its own, so that the caller's check sees what was typed.

    Streamlit keeps a value out of bounds in the browser, and passes on the one before it.
    """
    return st.number_input(label, value=value, step=step, **layout)


def several(label: str, options: Mapping[Any, str], key: str, **layout: Any) -> list[Any]:
    """A multiselect, with none of Streamlit's own English where that can be helped."""
    return st.multiselect(
        label,
        list(options),
        format_func=captions(options),
        key=reworded(key),
        placeholder=tr("Choose one or more"),
        select_all=False,
        **layout,
    )


def row(**layout: Any) -> Any:
    return st.container(horizontal=True, **{"vertical_alignment": "center", **layout})


def stage_and_panel() -> tuple[Any, Any]:
    """A picture, and beside it a panel that keeps its width on a narrow screen."""
    with row(wrap=False, vertical_alignment="top"):
        return st.container(), st.container(width=350 if state.presenting() else 330)


def download(label: str, content: Callable[[], bytes], file_name: str, **layout: Any) -> None:
    """`content` is only computed on a click."""
    st.download_button(
        translated(label),
        reader.later(content),
        file_name,
        on_click="ignore",
        icon=":material/download:",
        **layout,
    )


def table_downloads(table: Original, name: str, content: Callable[[str], bytes]) -> None:
    """`content` takes the file's suffix."""
    if table.workbook or fits_workbook(table.grid):
        suffix = excel_suffix(table)
        download("Excel", lambda: content(suffix), name + suffix, type="primary")
    download("CSV", lambda: content(".csv"), f"{name}.csv")
