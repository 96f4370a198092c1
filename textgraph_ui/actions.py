"""Buttons that delete, replace or queue something, and the message that says what they did.

An action is a function that changes the workspace and returns a `Done`. It calls nothing of
Streamlit's, where a second click could interrupt it halfway.
"""

import logging
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from textgraph_core.errors import TextGraphError, describe_failure
from textgraph_core.translation import tr
from textgraph_ui import plain, reader

# A click this soon after an action is the second half of a double click. By then another button
# may have moved under the pointer, so it is ignored whichever it hits.
ECHO_SECONDS = 0.7


@dataclass(frozen=True)
class Done:
    message: str = ""  # it names what was acted on
    then: Callable[[], object] | None = None  # a change of selection or of page
    kind: plain.Kind = "success"


Action = Callable[[], Done]


@dataclass
class _Tab:
    lock: threading.Lock = field(default_factory=threading.Lock)
    acted: float = float("-inf")
    follow_up: Callable[[], object] | None = None
    news: Done | None = None  # still to be shown
    last: Done = Done()
    outdated: bool = False


def button(label: str, action: Action, key: str, **layout: Any) -> None:
    """A click runs the `action` that was drawn, whatever has changed since. `key` has its ids."""
    st.button(label, key=key, on_click=reader.later(_perform), args=(_tab(), action), **layout)


def confirm(title: str, lines: Sequence[str], label: str, action: Action, key: str) -> None:
    """A `button` behind a question, whose `lines` name what will be lost."""
    with st.popover(title, key=f"ask_{key}"), st.container(width=380):
        for line in lines:
            plain.text(line)
        button(label, action, key, type="primary")


def submit(action: Action) -> None:
    """For a form, whose last field may arrive with the click: call this if it was pressed."""
    tab = _tab()
    with st.spinner(tr("Working…")):
        _perform(tab, action)
    st.rerun()


def link(label: str, follow: Callable[[], object], key: str) -> None:
    """A button that leads to what was drawn beside it."""
    st.button(label, key=key, on_click=setattr, args=(_tab(), "follow_up", follow))


def tell(message: str, kind: plain.Kind = "info") -> None:
    _tab().news = Done(message, kind=kind)


@contextmanager
def reporting() -> Iterator[None]:
    """For a widget's callback, whose failure would otherwise take the place of the page."""
    try:
        yield
    except Exception as error:
        tell(described(error), "error")


def described(error: Exception) -> str:
    if not isinstance(error, TextGraphError):
        logging.getLogger(__name__).error("A page failed", exc_info=error)
    return describe_failure(error)


def page_is_outdated() -> bool:
    """For a fragment, whose buttons redraw nothing but the fragment itself."""
    return _tab().outdated


def follow_up() -> None:
    """Before the page is drawn. It waits for an action that is still under way."""
    tab = _tab()
    with tab.lock:
        follow, tab.follow_up, tab.outdated = tab.follow_up, None, False
    if follow:
        follow()


def show_news() -> None:
    tab = _tab()
    if (news := tab.news) and news.message:
        # The time makes the same message a new one, which fades afresh.
        template = '<div class="tg-news {}" role="status" data-at="{}">{}</div>'
        st.container(key="news").html(plain.html(template, news.kind, time.time(), news.message))
        tab.news = None


def _perform(tab: _Tab, action: Action) -> None:
    with tab.lock:
        if time.monotonic() - tab.acted < ECHO_SECONDS:
            # The echo's rerun may have cut the follow-up short, and would wipe the message.
            tab.follow_up, tab.news = tab.last.then, tab.last
            return
        try:
            done = action()
            tab.acted = time.monotonic()
        except Exception as error:
            done = Done(described(error), kind="error")
        tab.follow_up, tab.outdated = done.then, True
        tab.news = tab.last = done


def _tab() -> _Tab:
    tab: _Tab = st.session_state.setdefault("actions", _Tab())
    return tab
