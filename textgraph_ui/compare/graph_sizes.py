"""How large each model's graph is for the selected dataset."""

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from textgraph_core.analysis import findings
from textgraph_core.data.dataset import Dataset
from textgraph_core.pictures.colours import ACCENT, GREY
from textgraph_core.translation import Phrase, tr, translated
from textgraph_ui import charts, empty_states, saving, store
from textgraph_ui.selection import Selection

COLUMNS = {
    "nodes": Phrase("Nodes"),
    "cells": Phrase("Cells of the full matrix"),
    "stored": Phrase("Entries that must be stored"),
}


@store.cached(4, Phrase("Building the graphs…"))
def sizes_of(dataset: Dataset) -> pd.DataFrame:
    return findings.sizes(dataset)


def show(selection: Selection) -> None:
    if not empty_states.has_documents(selection):
        return
    sizes = sizes_of(selection.dataset)
    bars = [
        go.Bar(
            x=sizes[name],
            y=list(range(len(sizes))),
            orientation="h",
            name=translated(COLUMNS[name]),
            marker_color=colour,
            hoverinfo="skip",
        )
        for name, colour in (("cells", GREY), ("stored", ACCENT))
    ]
    names = {**charts.names_axis(list(sizes.index), 40), "autorange": "reversed"}
    charts.show(
        go.Figure(
            bars,
            {
                "xaxis": {
                    "type": "log",
                    "dtick": 1,
                    "showgrid": True,
                    "title": tr("Each step is ten times more"),
                },
                "yaxis": names,
            },
        ),
        340,
        "sizes",
        tr("The size of each kind of graph"),
    )
    columns = {
        name: st.column_config.NumberColumn(translated(label), format="localized")
        for name, label in COLUMNS.items()
    }
    st.dataframe(sizes.rename(index=translated), column_config=columns)
    saving.table_file(
        sizes.rename(columns=COLUMNS).reset_index(names="Graph"),
        "graph_sizes",
        tr(
            "TextGCN's graph grows with every document. PDGCN's grows only with the vocabulary, "
            "and only P is ever stored."
        ),
    )
