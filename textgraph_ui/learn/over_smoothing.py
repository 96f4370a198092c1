"""Lesson 5: with too many edges all nodes receive the same, and accuracy pays for it."""

from collections.abc import Mapping
from typing import Any

import plotly.graph_objects as go
import streamlit as st
from markupsafe import Markup

from textgraph_core.builders.settings import MAX_REACH
from textgraph_core.data.samples import sample_id
from textgraph_core.pictures.colours import ACCENT
from textgraph_core.shipping.findings import findings
from textgraph_ui import charts, plain, state, widgets
from textgraph_ui.learn.context import Context, Question

HEIGHT, MOST_NODES = 400, 14
SOLVING_WINDOW = 5


def show(context: Context) -> Question:
    name, lowest = context.model.settings.reach.setting, context.model.settings.reach.lowest
    passes = {reach: context.forward(reach) for reach in range(lowest, MAX_REACH + 1)}
    reach = min(max(state.get_number("blur") or lowest + 1, lowest), MAX_REACH)
    left, right = st.columns(2, gap="medium")
    with left:
        st.slider(name, lowest, MAX_REACH, **widgets.bound("blur", reach))
        numbers = passes[reach]
        words, part = (
            numbers.words[:MOST_NODES],
            f" The first {MOST_NODES} of {len(numbers.words)}.",
        )
        plain.caption(
            "The cosine between what two nodes receive: at 1 they are alike. Idle words are so "
            "from the start. Watch the telling ones join them."
            + part
            * (len(numbers.words) > MOST_NODES)
        )
        likeness = numbers.likeness()[:MOST_NODES, :MOST_NODES]
        charts.show(
            charts.heatmap(likeness, words, words, ".1f"),
            HEIGHT - 60,
            "likeness",
            f"Cosines between what the words receive, at {name} {reach}",
        )
    accuracy = findings().windows
    with right:
        means = {one: numbers.mean_likeness() for one, numbers in passes.items()}
        y: dict[str, Any] = {"range": [min(0, *means.values()), 1.08]}
        _curve("Your sentence: the mean cosine", name, means, reach, y)
        known = {w: a for w, a in accuracy.items() if context.revealed or w <= SOLVING_WINDOW}
        y = {"range": [40, 106], "ticksuffix": "%"}
        _curve("The distance puzzle: accuracy after one round", "window", known, reach, y)
        if st.button("Train it yourself, on the distance puzzle"):
            state.open_document()
            state.open_dataset(sample_id("distance", context.language))
            state.go("document", pane=None)
    narrow, wide = accuracy[SOLVING_WINDOW], accuracy[MAX_REACH]
    return Question(
        Markup(
            "In the distance puzzle a verdict stands four words from what it is about. Window "
            f"{SOLVING_WINDOW} solves it. Window {MAX_REACH} has all of those edges, and more. How "
            "will it do?"
        ),
        ("As well", "Worse"),
        int(wide < narrow - 5),
        plain.html(
            "It gets {:.0f}% against {:.0f}%. When every word hears every other, the graph no "
            "longer says which stand together, and the model is back to a bag of words.",
            wide,
            narrow,
        ),
    )


def _curve(title: str, x: str, values: Mapping[int, float], marked: int, y: dict[str, Any]) -> None:
    line = go.Scatter(
        x=list(values),
        y=list(values.values()),
        name=title,
        line_color=ACCENT,
        mode="lines+markers",
        marker_size=[16 if one == marked else 6 for one in values],
        hoverinfo="x+y",
    )
    across = {"title": x, "range": [0.5, MAX_REACH + 0.7], "title_standoff": 2}
    figure = go.Figure(line, {"xaxis": across, "yaxis": y, "showlegend": True})
    charts.show(figure, HEIGHT // 2, title, f"{title[0].upper()}{title[1:]}, by {x}")
