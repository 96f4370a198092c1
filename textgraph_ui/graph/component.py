"""The Python side of the graph component."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from textgraph_core.pictures.picture import Picture
from textgraph_core.pictures.scene import Scene
from textgraph_ui import saving, state

# The code is served once, as static files. Inlined here, it would be sent again with every rerun.
_LOADER = """
export default function (component) {
  const loading = import(new URL("/textgraph/main.js", location.href));
  loading.then((main) => main.render(component));
  return () => loading.then((main) => main.unmount(component));
}
"""
EVENTS = ("slide", "node", "edge", "view", "words", "round", "move")


def draw(
    scene: Scene,
    key: str,
    titles: Callable[[], Mapping[int, str]] = dict,
    more_files: Callable[[], None] = lambda: None,
    **handlers: Callable[[Any], None],
) -> None:
    """Fill the rest of the window's height. `handlers` are named after EVENTS.

    `slide` fires on release; during the drag the browser filters the edges by itself.
    `titles` are those of a Picture, and `more_files` adds to the Save menu.
    """
    answered = f"{key}_answered"
    # Where the user dragged nodes to, for as long as the layout is the same.
    if st.session_state.get(f"{key}_moved", [None])[0] != scene.key:
        st.session_state[f"{key}_moved"] = (scene.key, {})
    moved: dict[str, dict[str, Any]] = st.session_state[f"{key}_moved"][1]
    handlers["move"] = lambda to: moved.update({to[0]: {"x": to[1], "y": to[2]}})

    def offer() -> None:
        nodes = [replace(node, **moved.get(node.id, {})) for node in scene.nodes]
        source = scene.source or state.subject()
        saving.graph_files(Picture(replace(scene, nodes=nodes, source=source), titles))
        more_files()

    def dispatch(event: str) -> None:
        if payload := st.session_state[key][event]:
            if event in handlers:
                handlers[event](payload["value"])
            st.session_state[answered] = max(payload["asked"], st.session_state.get(answered, 0))

    data = {
        **scene.as_data(),
        "answers": st.session_state.get(answered, 0),
        "present": state.presenting(),
    }
    callbacks: dict[str, Any] = {f"on_{event}_change": partial(dispatch, event) for event in EVENTS}
    # Registered on each run, as the registry belongs to a runtime that may not exist at import.
    mount = st.components.v2.component("textgraph", html="<div class='tg'></div>", js=_LOADER)
    with saving.corner(key, offer):
        mount(key=key, data=data, **callbacks)
