"""A run's scores, its confusion matrix and its metrics per label."""

import pandas as pd
import streamlit as st

from textgraph_core.analysis.comparison import score_line
from textgraph_core.analysis.predictions import held_out_predictions, marked_uncalibrated
from textgraph_core.data.dataset import Dataset
from textgraph_core.data.spreadsheets import csv_bytes
from textgraph_core.pictures.markup import say
from textgraph_core.runs.run import Run
from textgraph_core.runs.scoring import confusion_matrix, most_confused, per_label
from textgraph_core.translation import sentences, tr
from textgraph_core.translation.terms import term
from textgraph_ui import (
    charts,
    empty_states,
    plain,
    reporting,
    saving,
    state,
    store,
    tables,
    widgets,
)
from textgraph_ui.scores import if_uncalibrated
from textgraph_ui.selection import Selection

HEIGHT = 520


@store.cached(4)
def predictions_of(run: Run, dataset: Dataset) -> pd.DataFrame:
    table = held_out_predictions(run, dataset, run.info.scored_split)
    return marked_uncalibrated(table, run.predictor.calibrated)


def headline(selection: Selection) -> None:
    with widgets.row():
        line = plain.html('<div class="tg-text">{}</div>', score_line(selection.run.info))
        st.html(line + if_uncalibrated(selection.run))
        if selection.has_documents:
            table = predictions_of(selection.run, selection.dataset)
            table = table.reset_index(names="document").drop(columns=["split", "wrong"])
            with st.popover(tr("Save as CSV")):
                widgets.download(
                    tr("Errors", context="a file"),
                    lambda: csv_bytes(table[table.label != table.predicted]),
                    "errors.csv",
                )
                widgets.download(tr("All predictions"), lambda: csv_bytes(table), "predictions.csv")
        reporting.button(selection.run)


def matrix_view(selection: Selection) -> None:
    matrix = confusion_matrix(selection.run.info.scores.confusion)
    shown = most_confused(matrix)
    if point := charts.click_on("confusion"):
        state.put(given=shown.index[point["y"]], predicted=shown.columns[point["x"]])
    cell = (state.get("given"), state.get("predicted"))
    left, right = st.columns([1, 1.3])
    with left:
        charts.show(
            charts.confusion(shown, cell, HEIGHT),
            HEIGHT,
            "confusion",
            tr(
                "Confusions on {split}: green is right, orange is wrong",
                split=term(selection.run.info.scored_split),
            ),
            clickable=True,
        )
        part = (
            tr(
                "The {count} most confused of {total} labels; By label has them all.",
                count=len(shown),
                total=len(matrix),
            )
            if len(shown) < len(matrix)
            else ""
        )
        counts = matrix.rename(columns="predicted {}".format).reset_index(names="label")
        saving.table_file(
            counts, "confusions", sentences(part, tr("Click a cell for its documents."))
        )
    with right:
        if not empty_states.has_documents(selection):
            return
        table, colours = predictions_of(selection.run, selection.dataset), selection.colours
        if all(cell):
            with widgets.row():
                given, guess = (plain.chip(name, colours) for name in cell)
                st.html(
                    plain.line(
                        say("Labelled {label}, predicted as {guess}", label=given, guess=guess)
                    )
                )
                st.button(tr("All errors"), on_click=lambda: state.put(given=None, predicted=None))
            table = table[(table.label == cell[0]) & (table.predicted == cell[1])]
        else:
            plain.text(tr("All errors, the most confident first"))
            table = table[table.wrong]
        tables.predictions(table.sort_values("confidence", ascending=False), "errors", HEIGHT - 40)


def per_label_view(selection: Selection) -> None:
    metrics = per_label(selection.run.info.scores).sort_values("f1", kind="stable").reset_index()
    metrics[["precision", "recall", "f1"]] *= 100
    left, right = st.columns(2)
    with left:
        columns = {
            "label": tr("Label"),
            "documents": tr("Documents"),
            "errors": tr("Errors", context="a count"),
            "precision": tables.share_column(tr("Precision")),
            "recall": tables.share_column(tr("Recall")),
            "f1": tables.share_column("F1"),
        }
        clicked = tables.clicked_row(
            metrics.set_axis(metrics.label.tolist()),
            "per_label",
            column_config=columns,
            height=HEIGHT,
        )
        saving.table_file(
            metrics, "labels", tr("The weakest label first. Click one for its documents.")
        )
    if clicked is not None:
        state.put(of_label=clicked)
    with right:
        if empty_states.has_documents(selection):
            label, table = (
                state.get_choice("of_label", metrics.label.tolist()),
                predictions_of(selection.run, selection.dataset),
            )
            st.html(
                plain.line(
                    say(
                        "Labelled or predicted as {label}, errors first",
                        label=plain.chip(label, selection.colours),
                    )
                )
            )
            table = table[(table.label == label) | (table.predicted == label)]
            tables.predictions(
                table.sort_values(["wrong", "confidence"], ascending=False), "of_label", HEIGHT - 40
            )
