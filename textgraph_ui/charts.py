"""Plotly charts. Plotly reads a subset of HTML in every string, so users' text is escaped."""

from collections.abc import Iterable, Mapping, Sequence
from html import escape
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from textgraph_core.arrays import Floats
from textgraph_core.figures import abridged, shortened
from textgraph_core.pictures.colours import ACCENT, GREY
from textgraph_core.runs.records import Epoch
from textgraph_core.translation import Phrase, tr, translated
from textgraph_core.translation.terms import capitalised
from textgraph_ui import saving, state

POSITIVE = [[0, "rgba(123,97,232,0.04)"], [1, "rgba(123,97,232,0.6)"]]
# In colours that no label has.
SIGNED = [[0, "rgba(140,98,57,0.6)"], [0.5, "rgba(138,143,152,0.05)"], [1, "rgba(123,97,232,0.6)"]]
RIGHT_AND_WRONG = [
    [0, "rgba(0,158,115,0.3)"],
    [0.5, "rgba(213,94,0,0.18)"],
    [1, "rgba(213,94,0,0.68)"],
]
PRINTED_WIDTH, INK = 720, "#1f2028"
CLEAR = "rgba(0,0,0,0)"
# With more characters than this across a confusion matrix, its columns are numbered.
HEADING_CHARACTERS = 72


def safe(text: object, length: int = 60) -> str:
    return escape(shortened(str(translated(text)), length), quote=False)


def click_on(key: str) -> dict[str, Any] | None:
    """The point of a `clickable` chart that has just been clicked. Ask before drawing the chart."""
    event = st.session_state.get(_clickable_key(key))
    if not (event and event["selection"]["points"]):
        return None
    st.session_state[f"{key}_turn"] += 1  # a new key forgets the click, so that it acts once
    return dict(event["selection"]["points"][0])


def _clickable_key(key: str) -> str:
    return f"{key}_{st.session_state.setdefault(f'{key}_turn', 0)}"


def show(figure: go.Figure, height: int, key: str, title: str, *, clickable: bool = False) -> None:
    """`title` is for its saved file, which has no page around it."""
    size = 17 if state.presenting() else 13
    above = {"orientation": "h", "y": 1, "yanchor": "bottom"}
    figure.update_layout(
        height=height,
        margin={"l": 4, "r": 8, "t": 26, "b": 4},
        font_size=size,
        legend={**({} if figure.layout.legend.orientation else above), "font_size": size},
        dragmode=False,
    )
    axes = {"automargin": True, "fixedrange": True, "tickfont_size": size, "title_font_size": size}
    figure.update_xaxes(**axes).update_yaxes(**axes)
    figure.update_traces(cliponaxis=False, selector={"type": "scatter"})  # a dot at 100 % is whole
    config = {"displayModeBar": False}
    with saving.corner(key, lambda: saving.chart_files(for_print(figure, title), key)):
        if not clickable:
            st.plotly_chart(figure, key=key, config=config)
            return
        st.plotly_chart(
            figure,
            key=_clickable_key(key),
            config=config,
            on_select="rerun",
            selection_mode="points",
        )


def for_print(figure: go.Figure, title: str) -> go.Figure:
    """On white, whatever the theme, and under its title."""
    printed = go.Figure(figure)
    on_top = 60 * (figure.layout.xaxis.side == "top")
    heading = {"x": 0.01, "y": 1, "yanchor": "top", "pad_t": 10, "font_size": 16}
    printed.update_layout(
        template="plotly_white",
        width=PRINTED_WIDTH,
        height=max(figure.layout.height, 260) + 70 + on_top,
        margin={"t": 86 + on_top, "l": 10, "r": 20, "b": 10},
        font={"color": INK, "family": "sans-serif"},
        title={"text": safe(title, 84), "subtitle_text": safe(state.subject(), 100), **heading},
    )
    return printed.update_traces(textfont_color=INK)


def names_axis(names: Sequence[str], length: int = 24) -> dict[str, Any]:
    """Names at positions 0, 1, 2...: so that "1" stays a name, and a word may occur twice."""
    return {
        "tickvals": list(range(len(names))),
        "ticktext": [safe(abridged(translated(name), length)) for name in names],
        "showgrid": False,
        "zeroline": False,
    }


def accuracy_axis(values: Iterable[float | None]) -> dict[str, Any]:
    """At least four points high, so that a flat line or mere noise does not fill the chart."""
    known = [value for value in values if value is not None] or [0.0, 1.0]
    return {"tickformat": ".1~%", "range": [min(known) - 0.02, min(max(known) + 0.02, 1.004)]}


def label_bars(
    values: pd.Series, colours: Mapping[str, str], title: str, figures: str = ","
) -> go.Figure:
    names = [str(name) for name in values.index]
    bars = go.Bar(
        x=values.to_numpy(),
        y=list(range(len(names))),
        orientation="h",
        marker_color=[colours[name] for name in names],
        hovertext=[safe(name) for name in names],
        hoverinfo="text",
        texttemplate=f"%{{x:{figures}}}",
        textposition="outside",
        cliponaxis=False,
    )
    span = [min(0, 1.25 * values.min()), max(0, 1.2 * values.max())]
    return go.Figure(
        bars,
        {
            "yaxis": {**names_axis(names), "autorange": "reversed"},
            "xaxis": {"title": title, "range": span},
        },
    )


def heatmap(
    values: Floats,
    rows: Sequence[str],
    columns: Sequence[str],
    figures: str | None = ".2f",
    name_length: int = 14,
) -> go.Figure:
    limit = float(np.abs(values).max()) or 1.0
    signed = bool((values < 0).any())
    printed = (
        [[f"{value:z{figures}}" if value else "" for value in row] for row in values]
        if figures
        else None
    )
    cells = go.Heatmap(
        z=values,
        text=printed,
        texttemplate="%{text}" if figures else None,
        textfont=_cell_font(12),
        colorscale=SIGNED if signed else POSITIVE,
        zmin=-limit if signed else 0,
        zmax=limit,
        showscale=False,
        xgap=1,
        ygap=1,
        hovertemplate="%{z:.3f}<extra></extra>",
    )
    return go.Figure(
        cells,
        {
            # A blank title makes room above the names, where Save stands.
            "xaxis": {
                **names_axis(columns, 18),
                "side": "top",
                "title": {"text": "\u00a0", "standoff": 10},
            },
            "yaxis": {**names_axis(rows, name_length), "autorange": "reversed"},
        },
    )


def confusion(matrix: pd.DataFrame, chosen: tuple[str, str], height: int) -> go.Figure:
    """A heatmap's cells cannot be clicked, so each has an unseen marker on it."""
    labels, counts = list(matrix.index), matrix.to_numpy()
    y, x = np.nonzero(counts)
    errors = counts * (1 - np.eye(len(labels)))
    fills = go.Heatmap(
        z=np.where(counts == 0, np.nan, np.where(errors, errors / max(errors.max(), 1), -1)),
        zmin=-1,
        zmax=1,
        colorscale=RIGHT_AND_WRONG,
        showscale=False,
        xgap=3,
        ygap=3,
        hoverinfo="skip",
    )
    cells = go.Scatter(
        x=x.tolist(),
        y=y.tolist(),
        mode="markers+text",
        text=counts[y, x].astype(str),
        textfont=_cell_font(15 if len(labels) <= 10 else 12),
        hoverinfo="text",
        hovertext=[
            tr(
                "{count} × {label}, predicted as {guess}",
                count=counts[i, j],
                label=safe(labels[i]),
                guess=safe(labels[j]),
            )
            for i, j in zip(y, x, strict=True)
        ],
        marker={"symbol": "square", "size": min(40, (height - 120) / len(labels)), "color": CLEAR},
    )
    frames = [
        {
            "x0": j - 0.5,
            "x1": j + 0.5,
            "y0": i - 0.5,
            "y1": i + 0.5,
            "line": {"color": ACCENT, "width": 3},
        }
        for i, j in zip(y, x, strict=True)
        if (labels[i], labels[j]) == chosen
    ]
    down = across = labels
    if len(labels) * max(map(len, labels)) > HEADING_CHARACTERS:
        across = [str(number) for number in range(1, len(labels) + 1)]
        down = [f"{label}  {number}" for label, number in zip(labels, across, strict=True)]
    ends = [-0.6, len(labels) - 0.4]
    return go.Figure(
        [fills, cells],
        {
            "shapes": frames,
            "xaxis": {
                **names_axis(across),
                "title": tr("Predicted"),
                "side": "top",
                "range": ends,
            },
            "yaxis": {**names_axis(down, 30), "title": tr("Label"), "range": ends[::-1]},
        },
    )


def _cell_font(size: int) -> dict[str, Any]:
    """Plotly's own choice of contrast ignores that our fills are translucent."""
    ink = "#fafafa" if st.context.theme.type == "dark" else INK
    return {"size": size + 3 * state.presenting(), "color": ink}


def learning_curves(
    history: Sequence[Epoch], planned: int, run: str, key: str, height: int = 220
) -> None:
    """Each on an axis of its own: beside the loss, the Brier score would look flat."""
    loss, accuracy = Phrase("training loss"), Phrase("validation accuracy")
    curves = {
        loss: [epoch.loss for epoch in history],
        Phrase("validation Brier score"): [epoch.validation_error for epoch in history],
        accuracy: [epoch.validation_accuracy for epoch in history],
    }
    axis = {
        "title": tr("Epoch"),
        "range": [0.5, max(min(planned, 20 + 2 * len(history)), 1) + 0.5],
        "dtick": 2 if planned <= 12 else None,
    }
    for column, (name, values) in zip(st.columns(3), curves.items(), strict=True):
        line = go.Scatter(
            x=[epoch.number for epoch in history],
            y=values,
            name=translated(name),
            mode="lines+markers" if len(history) < 20 else "lines",
            line_color=GREY if name == loss else ACCENT,
        )
        figure = go.Figure(line, {"xaxis": axis, "showlegend": True})
        if name == accuracy:
            figure.update_yaxes(accuracy_axis(values))
        with column:
            show(
                figure,
                height,
                f"{key} {name}",
                tr("{measure} by epoch, {run}", measure=capitalised(name), run=run),
            )
