"""Lesson 5: with too many edges all nodes receive the same, and accuracy pays for it."""

from collections.abc import Mapping
from typing import Any

import plotly.graph_objects as go
import streamlit as st

from textgraph_core.builders.settings import MAX_REACH
from textgraph_core.data.samples import sample_id
from textgraph_core.pictures.colours import ACCENT
from textgraph_core.shipping.findings import findings
from textgraph_core.translation import Phrase, sentences, tr, translated
from textgraph_core.translation.terms import setting_name
from textgraph_ui import charts, plain, state, widgets
from textgraph_ui.learn.context import Context, Question

HEIGHT, MOST_NODES = 400, 14
SOLVING_WINDOW = 5


def show(context: Context) -> Question:
    name, lowest = (
        translated(setting_name(context.model.settings.reach.setting)),
        context.model.settings.reach.lowest,
    )
    passes = {reach: context.forward(reach) for reach in range(lowest, MAX_REACH + 1)}
    reach = min(max(state.get_number("blur") or lowest + 1, lowest), MAX_REACH)
    left, right = st.columns(2, gap="medium")
    with left:
        st.slider(name, lowest, MAX_REACH, **widgets.bound("blur", reach))
        numbers = passes[reach]
        words, part = (
            numbers.words[:MOST_NODES],
            tr(
                "The first {count} of {total}.",
                count=MOST_NODES,
                total=len(numbers.words),
            ),
        )
        plain.caption(
            sentences(
                tr(
                    "The cosine between what two nodes receive: at 1 they are alike. Idle words "
                    "are so from the start. Watch the telling ones join them."
                ),
                part * (len(numbers.words) > MOST_NODES),
            )
        )
        likeness = numbers.likeness()[:MOST_NODES, :MOST_NODES]
        charts.show(
            charts.heatmap(likeness, words, words, ".1f"),
            HEIGHT - 60,
            "likeness",
            tr(
                "Cosines between what the words receive, at {setting} {value}",
                setting=name,
                value=reach,
            ),
        )
    accuracy = findings().windows
    with right:
        means = {one: numbers.mean_likeness() for one, numbers in passes.items()}
        y: dict[str, Any] = {"range": [min(0, *means.values()), 1.08]}
        _curve(Phrase("Your sentence: the mean cosine"), name, means, reach, y)
        known = {w: a for w, a in accuracy.items() if context.revealed or w <= SOLVING_WINDOW}
        y = {"range": [40, 106], "ticksuffix": "%"}
        _curve(
            Phrase("The distance puzzle: accuracy after one round"),
            translated(setting_name("window")),
            known,
            reach,
            y,
        )
        if st.button(tr("Train it yourself, on the distance puzzle")):
            state.open_document()
            state.open_dataset(sample_id("distance", context.language))
            state.go("document", pane=None)
    narrow, wide = accuracy[SOLVING_WINDOW], accuracy[MAX_REACH]
    return Question(
        tr(
            "In the distance puzzle a verdict stands four words from what it is about. Window "
            "{narrow} solves it. Window {wide} has all of those edges, and more. How will it do?",
            narrow=SOLVING_WINDOW,
            wide=MAX_REACH,
        ),
        (Phrase("As well"), Phrase("Worse")),
        int(wide < narrow - 5),
        tr(
            "It gets {wide:.0f}% against {narrow:.0f}%. When every word hears every other, the "
            "graph no longer says which stand together, and the model is back to a bag of words.",
            wide=wide,
            narrow=narrow,
        ),
    )


def _curve(title: str, x: str, values: Mapping[int, float], marked: int, y: dict[str, Any]) -> None:
    line = go.Scatter(
        x=list(values),
        y=list(values.values()),
        name=translated(title),
        line_color=ACCENT,
        mode="lines+markers",
        marker_size=[16 if one == marked else 6 for one in values],
        hoverinfo="x+y",
    )
    across = {"title": x, "range": [0.5, MAX_REACH + 0.7], "title_standoff": 2}
    figure = go.Figure(line, {"xaxis": across, "yaxis": y, "showlegend": True})
    charts.show(
        figure,
        HEIGHT // 2,
        title,
        tr("{title}, by {setting}", title=title, setting=x),
    )
