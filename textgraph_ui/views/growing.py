"""Teaching a run more: a new label from examples, and confirmed predictions as training data."""

from functools import partial

import pandas as pd
import streamlit as st

from textgraph_core.analysis.labelling import pseudo_labels
from textgraph_core.analysis.new_label import MIN_EXAMPLES, add_label
from textgraph_core.data.dataset import Dataset
from textgraph_core.data.versions import adopt_texts
from textgraph_core.runs.run import Run
from textgraph_core.runs.workspace import Workspace
from textgraph_ui import actions, empty_states, plain, state, store, tables, widgets
from textgraph_ui.actions import Done
from textgraph_ui.queueing import retrain_on
from textgraph_ui.scores import score_line, warn_if_uncalibrated
from textgraph_ui.selection import Selection
from textgraph_ui.views.label_file import choose_texts
from textgraph_ui.views.reading import read_upload


def new_label_view(selection: Selection) -> None:
    if not empty_states.has_documents(selection):
        return
    info = selection.run.info
    if info.added_labels:
        scores = f" On the old labels: {score_line(info)}." if info.test else ""
        plain.notice(
            f"This run also knows {', '.join(info.added_labels)}.{scores} Type a text on the "
            "Document graph page to try it.",
            "success",
        )
    with st.form(f"new_label_{info.id}", width=800):
        plain.text(
            "A text gets the new label when it is nearer to the centre of your examples than "
            "to any other label's. Nothing is retrained."
        )
        label = st.text_input("The new label")
        examples = st.text_area(
            f"Examples, one on each line: at least {MIN_EXAMPLES}, better ten", height=240
        )
        if st.form_submit_button("Add the label, as a new run", type="primary"):
            actions.submit(partial(_add, selection.run, selection.dataset, label, examples))


def _add(base: Run, dataset: Dataset, label: str, examples: str) -> Done:
    run = add_label(base, dataset, label, examples.split("\n"))
    Workspace().add_run(run)
    return Done(f"Made the run {run.info.name}.", partial(state.open_run, run.info.id))


def pseudo_label_view(selection: Selection) -> None:
    if not empty_states.has_documents(selection):
        return
    dataset = selection.dataset
    texts, source = dataset.frame.text.iloc[dataset.rows("unlabelled")], "own"
    file = st.file_uploader(
        "Unlabelled texts" + (f", or use this dataset's {len(texts):,}" if len(texts) else ""),
        key="to_confirm",
    )
    if file:
        read = read_upload(file)
        if read is None or (uploaded := choose_texts(read)) is None:
            return
        texts, source = uploaded, f"{read.key} {uploaded.name}"
    offers = _offers(source, selection.run, dataset, texts)
    if offers.empty:
        plain.notice(
            "Upload texts that are not in the dataset yet. The run's surest predictions are "
            "then offered for you to confirm."
        )
        return

    bar = widgets.row()
    agree = bar.toggle("Tick all")
    columns = {
        "agree": st.column_config.CheckboxColumn("Agree", width="small"),
        "predicted": st.column_config.SelectboxColumn(
            "Label", options=selection.run.info.labels, required=True
        ),
        "confidence": st.column_config.NumberColumn(
            "Sure", format="percent", disabled=True, width="small"
        ),
        "text": st.column_config.TextColumn("Text", disabled=True, width="large"),
    }
    shown = offers.assign(
        agree=agree, text=offers.text.map(lambda text: plain.shortened(text, 1000))
    )[list(columns)]
    edited = st.data_editor(
        shown,
        column_config=columns,
        hide_index=True,
        height=tables.fitted(shown, 340),
        key=f"offers {source} {selection.run_id} {agree}",
    )
    confirmed = dict(zip(offers.text[edited.agree], edited.predicted[edited.agree], strict=True))
    plain.caption(
        f"The surest {len(offers):,} of {len(texts):,} texts. What you tick joins the training "
        "split of a new version. Validation and test stay as they are."
    )
    warn_if_uncalibrated(selection.run)
    if bar.button(
        f"Add {len(confirmed)} to training and retrain",
        key=f"adopt {source} {selection.run_id}",
        type="primary",
        disabled=not confirmed,
    ):
        run = selection.run
        actions.submit(lambda: retrain_on(adopt_texts(dataset, confirmed), run))


@store.cached(2, "Predicting…")
def _offers(source: str, run: Run, dataset: Dataset, _texts: pd.Series) -> pd.DataFrame:
    return pseudo_labels(run.predictor, dataset, _texts)
