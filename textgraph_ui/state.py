"""What is selected. It is mirrored in the URL, so that a link restores a view."""

import math
import time
from collections.abc import Sequence
from typing import NoReturn
from urllib.parse import urlencode

import streamlit as st

from textgraph_core.errors import TextGraphError

SHARED = ("dataset", "run", "doc", "present", "lang")
# What belongs to the open document, and is dropped with it.
OF_DOCUMENT = (
    "doc", "text", "edited", "word", "edge", "removed", "cut", "no_edges", "shown", "node", "guess",
    "twin",
)  # fmt: skip
OF_RUN = (
    "graph", "reach", "window_reach", "knn_reach", "rounds", "directed", "round", "given",
    "predicted", "node", "pair", "chosen", "guess",
)  # fmt: skip
OF_DATASET = (
    "labels", "lookup", "picked", "link", "finding", "label", "of_label", "find", "search",
    "sweep", "tested", "first", "second", "job",
)  # fmt: skip
_OF_TEXT = ("word", "edge", "removed", "cut")
# Typed text, and what was picked from it, enter a URL only when the user asks for a link.
_TYPED = {
    "text": _OF_TEXT,
    "edited": _OF_TEXT,
    "lookup": ("link",),
    "find": (),
    "search": (),
}
# The server refuses a request of 64 KB, headers included.
LINK_CHARACTERS = 60_000
URL_LAG_SECONDS = 1.0  # until the browser surely has the URL that we wrote


def get(name: str, default: str = "") -> str:
    """Reading a value also puts it in this page's URL."""
    st.session_state.setdefault("names_read", {})[name] = True
    return _values().get(name, default)


def get_number(name: str) -> int | None:
    value = get(name)
    return int(value) if value.isascii() and value.isdigit() and len(value) < 10 else None


def get_flag(name: str, usual: bool = False) -> bool:
    return get(name, str(int(usual))) != "0"


def get_choice(name: str, choices: Sequence[str]) -> str:
    value = get(name)
    return value if value in choices else choices[0]


def put(**values: object) -> None:
    """None or "" removes a value."""
    st.session_state["url_current_from"] = math.inf
    for name, value in values.items():
        if value is None or value == "":
            _values().pop(name, None)
        else:
            _values()[name] = str(value)


def subject() -> str:
    """The run or dataset that this page is about, for a picture that is saved from it."""
    subject: str = st.session_state.get("subject", "")
    return subject


def set_subject(name: str) -> None:
    st.session_state["subject"] = name


def presenting() -> bool:
    return get_flag("present")


def open_document(row: int | None = None, text: str | None = None) -> None:
    put(**dict.fromkeys(OF_DOCUMENT))
    put(doc=row, text=text)
    st.session_state["undo"] = []


def open_dataset(dataset_id: str, run_id: str | None = None) -> None:
    if dataset_id != _values().get("dataset"):
        open_document(
            text=None if "doc" in _values() else _values().get("edited", _values().get("text"))
        )
        put(**dict.fromkeys(OF_DATASET))
    put(dataset=dataset_id)
    open_run(run_id)


def open_run(run_id: str | None) -> None:
    put(run=run_id, **dict.fromkeys(OF_RUN))


def go(page: str, **values: object) -> NoReturn:
    put(**values)
    st.switch_page(f"pages/{page}.py")


def go_to_run(dataset_id: str, run_id: str, page: str = "errors") -> NoReturn:
    open_dataset(dataset_id, run_id)
    go(page, errors=None, pane=None)


def read_url() -> None:
    """Take the URL's values if they are not our own: a link was opened, or Back was pressed."""
    given = st.query_params.to_dict()
    # A click that follows another closely still carries the URL from before the first.
    is_current = time.monotonic() >= st.session_state.get("url_current_from", -math.inf)
    if given and given != st.session_state.get("url_written") and is_current:
        st.session_state["selection"] = given
    st.session_state["names_read"] = dict.fromkeys(SHARED, True)


def write_url() -> None:
    private = {
        name for typed, names in _TYPED.items() if typed in _values() for name in (typed, *names)
    }
    public = {name: value for name, value in _this_page().items() if name not in private}
    st.session_state["url_written"], st.session_state["last_view"] = public, _this_page()
    if public != st.query_params.to_dict():
        st.query_params.from_dict(public)
        st.session_state["url_changed"] = time.monotonic()
    changed = st.session_state.get("url_changed", -math.inf)
    st.session_state["url_current_from"] = changed + URL_LAG_SECONDS


def link() -> str:
    """This view's address, typed text included."""
    address = f"{st.context.url or ''}?{urlencode(st.session_state.get('last_view', {}))}"
    if len(address) > LINK_CHARACTERS:
        raise TextGraphError(
            "The typed text is too long for a link: that would take {count:,} characters, and the "
            "server accepts {limit:,}. Shorten it, or send it as a file.",
            count=len(address),
            limit=LINK_CHARACTERS,
        )
    return address


def _this_page() -> dict[str, str]:
    return {name: _values()[name] for name in st.session_state["names_read"] if name in _values()}


def _values() -> dict[str, str]:
    values: dict[str, str] = st.session_state.setdefault("selection", {})
    return values
