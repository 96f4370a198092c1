"""Errors grouped by their measured signs, and the map of documents."""

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from textgraph_core.analysis import findings
from textgraph_core.analysis.error_signs import SIGNS
from textgraph_core.data.dataset import Dataset
from textgraph_core.figures import counted
from textgraph_core.pictures.colours import PALETTE
from textgraph_core.runs.run import Run
from textgraph_core.translation import Phrase, tr, translated
from textgraph_ui import charts, cores, empty_states, plain, state, store, tables, widgets
from textgraph_ui.errors import remedies
from textgraph_ui.errors.confusion import predictions_of
from textgraph_ui.selection import Selection

ALL, NONE = Phrase("All errors"), Phrase("No sign")
SHAPES = ("circle", "square", "diamond", "triangle-up", "star", "hexagon", "triangle-down")


def causes_view(selection: Selection) -> None:
    if not empty_states.has_documents(selection):
        return
    table = predictions_of(selection.run, selection.dataset)
    errors = table[table.wrong].sort_values("confidence", ascending=False)
    if errors.empty:
        plain.notice(tr("This run makes no errors on the held-out documents."), "success")
        return
    others = tuple(store.run(info.id) for info in selection.other_models())
    signs = _signs(selection.run, selection.dataset, others).loc[errors.index]
    groups = signs.assign(**{NONE: ~signs.any(axis=1)})
    groups.insert(0, ALL, True)
    names: dict[str, str] = {name: translated(name) for name in (ALL, NONE, *SIGNS)}
    captions = {name: f"{names[name]} ({groups[name].sum():,})" for name in groups.columns}
    left, right = st.columns([1, 3])
    with left:
        sign = state.get_choice("sign", list(groups.columns))
        st.radio(
            tr("Sign"),
            list(groups.columns),
            format_func=captions.__getitem__,
            label_visibility="collapsed",
            **widgets.bound("sign", sign),
        )
        plain.caption(
            SIGNS.get(
                sign, tr("An error may show several signs, or none. Pick one for its remedy.")
            )
        )
        remedies.show(selection, sign, errors[groups[sign]])
        if not others:
            plain.caption(tr("Agreement between models needs a run of a second model."))
    with right:
        words = state.get("search")
        st.text_input(
            tr("Search"),
            placeholder=tr("Search these errors"),
            label_visibility="collapsed",
            **widgets.bound("search", words),
        )
        named = errors.assign(
            signs=signs.apply(lambda flags: [names[name] for name in flags.index[flags]], axis=1)
        )
        tables.predictions(
            tables.containing(named[groups[sign]], words),
            "causes",
            470,
            signs=st.column_config.ListColumn(tr("Signs"), width=190),
        )


def map_view(selection: Selection) -> None:
    if not empty_states.has_documents(selection):
        return
    if point := charts.click_on("map"):
        state.open_document(int(point["customdata"][0]))
        state.go("document", pane=None)
    points, colours = _map(selection.run, selection.dataset), selection.colours
    # Once the colours are used up, they come round again with another shape.
    turns = {label: place // len(PALETTE) for place, label in enumerate(selection.run.info.labels)}
    traces = [
        go.Scatter(
            x=group.x,
            y=group.y,
            mode="markers",
            name=charts.safe(label, 24),
            customdata=[[row] for row in group.index],
            hoverinfo="text",
            hovertext=[
                tr(
                    "{label}, predicted as {guess}",
                    label=charts.safe(label),
                    guess=charts.safe(guess),
                )
                + f"<br>{charts.safe(text, 80)}"
                for guess, text in zip(group.predicted, group.text, strict=True)
            ],
            marker={
                "color": colours[str(label)],
                "opacity": 0.85,
                "symbol": [
                    "x" if wrong else SHAPES[turns.get(str(label), 0) % len(SHAPES)]
                    for wrong in group.wrong
                ],
                "size": [12 if wrong else 8 for wrong in group.wrong],
            },
        )
        for label, group in points.sort_values("wrong", kind="stable").groupby("label")
    ]
    hidden = {"visible": False}
    legend = {"orientation": "v", "y": 1, "yanchor": "top", "itemsizing": "constant"}
    figure = go.Figure(traces, {"xaxis": hidden, "yaxis": hidden, "legend": legend})
    charts.show(
        figure,
        520,
        "map",
        tr("Held-out documents by the model's own vectors; × is an error"),
        clickable=True,
    )
    everything = len(predictions_of(selection.run, selection.dataset))
    which = counted(len(points), "held-out document")
    if len(points) < everything:
        which = tr(
            "{count:,} of {total:,} documents, with errors chosen first ({wrong:,})",
            count=len(points),
            total=everything,
            wrong=points.wrong.sum(),
        )
    plain.caption(
        tr(
            "{documents}, placed by t-SNE and coloured by label. A cross is an error. Click a "
            "point for its graph.",
            documents=which,
        )
    )


@store.cached(4, Phrase("Measuring the errors…"))
def _signs(run: Run, dataset: Dataset, others: tuple[Run, ...]) -> pd.DataFrame:
    return findings.signs(run, dataset, others, store.training_index)


@store.cached(4, Phrase("Laying out the map…"))
def _map(run: Run, dataset: Dataset) -> pd.DataFrame:
    with cores.using_all():
        return findings.points(run, dataset)
