"""Teaching a run more: a new label from examples, and confirmed predictions as training data."""

from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

from textgraph_core.analysis.comparison import score_line
from textgraph_core.analysis.labelling import pseudo_labels
from textgraph_core.analysis.new_label import MIN_EXAMPLES, add_label
from textgraph_core.data.dataset import Dataset
from textgraph_core.data.review import read_review
from textgraph_core.data.versions import place_of_added
from textgraph_core.figures import percent
from textgraph_core.runs.run import Run
from textgraph_core.runs.workspace import Workspace
from textgraph_core.translation import Phrase, enumerated, sentences, tr
from textgraph_ui import actions, cores, empty_states, plain, state, store
from textgraph_ui.actions import Done
from textgraph_ui.apply.label_file import choose_texts
from textgraph_ui.data.reading import read_upload
from textgraph_ui.review import review_list
from textgraph_ui.scores import warn_if_uncalibrated
from textgraph_ui.selection import Selection

OFFERS = 100


def new_label_view(selection: Selection) -> None:
    if not empty_states.has_documents(selection):
        return
    info = selection.run.info
    if info.added_labels:
        plain.notice(
            sentences(
                tr("This run also knows {labels}.", labels=enumerated(info.added_labels)),
                tr("On the old labels: {scores}.", scores=score_line(info)) if info.test else "",
                tr("Type a text on the Document graph page to try it."),
            ),
            "success",
        )
    with st.form(f"new_label_{info.id}", width=800):
        plain.text(
            tr(
                "A text gets the new label when it is nearer to the centre of your examples than "
                "to any other label's. Nothing is retrained."
            )
        )
        label = st.text_input(tr("The new label"), key=f"label_name_{info.id}")
        examples = st.text_area(
            tr("Examples, one on each line: at least {count}, better ten", count=MIN_EXAMPLES),
            key=f"label_examples_{info.id}",
            height=240,
        )
        if st.form_submit_button(tr("Add the label, as a new run"), type="primary"):
            actions.submit(partial(_add, selection.run, selection.dataset, label, examples))


def _add(base: Run, dataset: Dataset, label: str, examples: str) -> Done:
    run = add_label(base, dataset, label, examples.split("\n"))
    Workspace().add_run(run)
    return Done(
        tr("Made the run {title}.", title=run.info.title), partial(state.open_run, run.info.id)
    )


def pseudo_label_view(selection: Selection) -> None:
    if not empty_states.has_documents(selection):
        return
    dataset = selection.dataset
    texts, source = dataset.frame.text.iloc[dataset.rows("unlabelled")], "own"
    prompt = (
        tr("Unlabelled texts, or use this dataset's {count:,}", count=len(texts))
        if len(texts)
        else tr("Unlabelled texts")
    )
    file = st.file_uploader(
        prompt,
        key="to_confirm",
    )
    if file:
        read = read_upload(file)
        if read is None or (uploaded := choose_texts(read)) is None:
            return
        texts, source = uploaded, f"{read.key} {uploaded.name}"
    decided = read_review(Workspace(), dataset).of("offers", dataset)
    cases = _offers(source, selection.run, dataset, texts)
    # Decided offers make room for the next surest ones.
    cases = cases[(~cases.index.isin(list(decided))).cumsum() <= OFFERS]
    if len(cases):
        plain.caption(
            tr(
                "The surest {count:,} of {total:,} texts, each label in turn. What you accept "
                "joins the training split of a new version. Validation and test do not change.",
                count=len(cases),
                total=len(texts),
            )
        )
        warn_if_uncalibrated(selection.run)
    nothing = tr(
        "Upload texts that are not in the dataset. The run's surest predictions are offered."
    )
    review_list.show(selection, "offers", cases, nothing)


@store.cached(2, Phrase("Predicting…"))
def _offers(source: str, run: Run, dataset: Dataset, _texts: pd.Series) -> pd.DataFrame:
    with cores.using_all():
        offers = pseudo_labels(run.predictor, dataset, _texts, most=len(_texts))
    offers = offers.iloc[offers.groupby("predicted").cumcount().argsort(kind="stable")]
    own = dataset.frame[dataset.frame.label == ""].drop_duplicates("text")
    rows = offers.text.map(dict(zip(own.text, own.index, strict=True)))
    places = offers.text.map(dict(zip(own.text, own.place, strict=True)))
    return offers.assign(
        row=rows,
        split=np.where(rows.isna(), "new", "unlabelled"),
        label="",
        proposal=offers.predicted,
        why=review_list.reasons(
            Phrase("The run is {confidence} sure.", confidence=percent(confidence))
            for confidence in offers.confidence
        ),
        likely=offers.predicted.map(lambda label: [label]),
    ).set_axis(
        [
            p if isinstance(p, str) else place_of_added(t)
            for p, t in zip(places, offers.text, strict=True)
        ]
    )
