"""The button in the corner of every graph and chart, and the one under every table."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from textgraph_core.data.spreadsheets import csv_bytes
from textgraph_core.pictures.picture import Picture
from textgraph_core.reports.printed_table import PrintedTable
from textgraph_core.translation import Phrase, tr, translated
from textgraph_ui import plain, state, widgets

FORMATS = {".svg": "SVG", ".png": "PNG", ".pdf": "PDF", ".html": Phrase("Interactive HTML")}
TABLE_FORMATS = {".csv": "CSV", ".md": "Markdown", ".tex": "LaTeX"}
# Only a browser can draw a Plotly chart.
_CHART_SAVER = """
export default function (component) {
  import(new URL("/textgraph/save_chart.js", location.href)).then((main) => main.render(component));
}
"""


@contextmanager
def corner(key: str, offer: Callable[[], None]) -> Iterator[None]:
    """Around a picture. `offer` fills the menu, and runs only while that is open."""
    with st.container(key=f"picture {key}", gap=None):
        yield
        if state.presenting():
            return
        with st.container(key=f"save {key}"):
            menu = st.popover(
                tr("Save"),
                icon=":material/download:",
                type="tertiary",
                key=f"menu {key}",
                on_change="rerun",
            )
        if menu.open:
            with menu, plain.reporting():
                offer()


def graph_files(picture: Picture) -> None:
    from textgraph_core.pictures.canvas import check_fonts

    def offer(suffix: str) -> None:
        content = partial(picture.file, suffix)
        widgets.download(FORMATS[suffix], content, f"graph{suffix}", width="stretch")

    offer(".svg")
    with plain.reporting():  # a download that fails could not say why
        scene = picture.scene
        check_fonts(
            "".join(
                map(translated, [scene.title, scene.source, *(node.label for node in scene.nodes)])
            )
        )
        offer(".png")
        offer(".pdf")
    offer(".html")


def chart_files(figure: go.Figure, name: str) -> None:
    mount = st.components.v2.component("chart_saver", html="<div></div>", js=_CHART_SAVER)
    mount(key=f"saver {name}", data={"figure": figure.to_json(), "name": name})


def table_file(table: pd.DataFrame, key: str, caption: str = "") -> None:
    """All of `table`, whatever part of it is shown above."""
    with widgets.row(key=f"under {key}", wrap=False):
        plain.caption(caption)
        content = partial(csv_bytes, table)
        widgets.download("CSV", content, f"{key}.csv", key=f"csv {key}", type="tertiary")


def printed_files(table: PrintedTable, name: str, **layout: Any) -> None:
    for suffix, caption in TABLE_FORMATS.items():
        widgets.download(caption, partial(table.file, suffix), name + suffix, **layout)
