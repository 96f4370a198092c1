"""The Python side of the graph component."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from textgraph_ui import state
from textgraph_ui.graph.scene import Scene

# The code is served once, as static files. Inlined here, it would be sent again with every rerun.
_LOADER = """
export default function (component) {
  const loading = import(new URL("/textgraph/main.js", location.href));
  loading.then((main) => main.render(component));
  return () => loading.then((main) => main.unmount(component));
}
"""
EVENTS = ("slide", "node", "edge", "view", "words", "round")


def draw(scene: Scene, key: str, **handlers: Callable[[Any], None]) -> None:
    """Fill the rest of the window's height. `handlers` are named after EVENTS.

    `slide` fires on release; during the drag the browser filters the edges by itself.
    """

    answered = f"{key}_answered"

    def dispatch(event: str) -> None:
        if payload := st.session_state[key][event]:
            if event in handlers:
                handlers[event](payload["value"])
            st.session_state[answered] = max(payload["asked"], st.session_state.get(answered, 0))

    data = {
        **{
            name: vars(part) if hasattr(part, "__dict__") else part
            for name, part in vars(scene).items()
        },
        "nodes": [vars(node) for node in scene.nodes],
        "edges": [vars(edge) for edge in scene.edges],
        "answers": st.session_state.get(answered, 0),
        "present": state.presenting(),
    }
    callbacks: dict[str, Any] = {f"on_{event}_change": partial(dispatch, event) for event in EVENTS}
    # Registered on each run, as the registry belongs to a runtime that may not exist at import.
    mount = st.components.v2.component("textgraph", html="<div class='tg'></div>", js=_LOADER)
    mount(key=key, data=data, **callbacks)
