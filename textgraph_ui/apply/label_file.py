"""Labelling a whole uploaded file with a run."""

from functools import partial

import pandas as pd
import streamlit as st

from textgraph_core.analysis import labelling
from textgraph_core.data.assembling import texts_of
from textgraph_core.data.columns import choose_columns
from textgraph_core.data.loading import dataset_name
from textgraph_core.errors import AmbiguousError
from textgraph_core.figures import counted
from textgraph_core.runs.run import Run
from textgraph_core.translation import Phrase, sentences, tr
from textgraph_ui import cores, plain, store, tables, widgets
from textgraph_ui.data.reading import FORMATS, Read, read_upload
from textgraph_ui.scores import warn_if_uncalibrated
from textgraph_ui.selection import Selection

PREVIEW_ROWS = 200


def show(selection: Selection) -> None:
    left, right = st.columns([2, 1], gap="medium")
    file = left.file_uploader(tr("Texts to label: {formats}", formats=FORMATS), key="to_label")
    with right:
        threshold = (
            st.slider(
                tr("Mark for review under this confidence"),
                0,
                99,
                round(100 * labelling.DEFAULT_THRESHOLD),
                format="%d%%",
                key="threshold",
            )
            / 100
        )
        plain.caption(_automation(selection, threshold))
        warn_if_uncalibrated(selection.run)
    if file is None:
        plain.notice(
            tr(
                "Every row and column comes back in order, with a label, its confidence, the "
                "runner-up and a mark for review."
            )
        )
        return
    read = read_upload(file)
    if read is None or (texts := choose_texts(read)) is None:
        return
    predictions = _predictions(f"{read.key} {texts.name}", selection.run, texts)
    added, cells = labelling.new_columns(predictions, threshold), read.table.cells
    with widgets.row():
        done = tr(
            "{count:,} rows labelled; {unsure:,} need review.",
            count=len(added),
            unsure=(added.needs_review == "yes").sum(),
        )
        empty = tr(
            "{rows} with no text got no label.", rows=counted(len(cells) - len(added), "row")
        )
        plain.text(sentences(done, empty * (len(added) < len(cells))))
        widgets.table_downloads(
            read.table.original,
            f"{dataset_name(file.name)}-labelled",
            partial(labelling.labelled_file, read.table, added),
        )
    preview = added.reindex(cells.index).join(cells, rsuffix=tr(" (the file's)"))
    tables.preview(preview, PREVIEW_ROWS, 320)


def choose_texts(read: Read) -> pd.Series | None:
    """The file's texts, from the proposed columns or the user's. The series is named after them."""
    columns = widgets.several(
        tr("Text columns"),
        {name: name for name in read.table.cells.columns},
        default=_proposed(read.key, read),
        key=f"texts {read.key}",
        width=500,
    )
    if not columns:
        plain.notice(tr("Choose the column that holds the text."), "warning")
        return None
    return texts_of(read.table, columns).rename(str(columns))


def _automation(selection: Selection, threshold: float) -> str:
    measured = (
        labelling.automation(selection.run, selection.dataset, threshold)
        if selection.has_documents
        else None
    )
    if measured is None:
        return tr("There are no held-out documents here to measure this threshold on.")
    return measured.describe()


@store.cached(2)
def _proposed(key: str, _read: Read) -> list[str]:
    try:
        return choose_columns(_read.table.cells, _read.options, labelled=False).text
    except AmbiguousError:
        return []


@store.cached(2, Phrase("Labelling…"))
def _predictions(key: str, run: Run, _texts: pd.Series) -> pd.DataFrame:
    with cores.using_all():
        return labelling.predict_texts(run.predictor, _texts)
