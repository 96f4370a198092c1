"""Labels that may be wrong, as a list to review."""

import numpy as np
import pandas as pd

from textgraph_core.analysis import findings
from textgraph_core.analysis.doubtful_labels import doubtful_labels
from textgraph_core.data.dataset import Dataset
from textgraph_core.figures import counted, percent
from textgraph_core.runs.run import Run
from textgraph_core.translation import Phrase, tr
from textgraph_ui import empty_states, plain, store, widgets
from textgraph_ui.review import review_list
from textgraph_ui.selection import Selection

PARTS = {"train": Phrase("Training", context="a split"), "held-out": Phrase("Test and validation")}


def show(selection: Selection) -> None:
    if not empty_states.has_documents(selection):
        return
    with widgets.row(wrap=False):
        training = widgets.switch("part", PARTS) == "train"
        judged, cases = _cases(selection.dataset, None if training else selection.run)
        estimate = int(cases.listed.sum())
        judge = tr("a cross-validated TF-IDF model") if training else tr("this run")
        plain.text(
            tr(
                "Wrong labels: about {estimate:,} of {total:,}, judged by {judge}.",
                estimate=estimate,
                total=judged,
                judge=judge,
            )
        )
        lesser = counted(len(cases) - estimate, "lesser doubt")
        more = widgets.flip("more", tr("Also {doubts}", doubts=lesser), tr("Only the likely ones"))
    if not training:
        plain.caption(tr("Mending only the test labels that a run doubts flatters that run."))
    review_list.show(
        selection,
        "labels",
        cases if more else cases[cases.listed],
        tr("No label here seems wrong."),
    )


@store.cached(4, Phrase("Judging the labels…"))
def _cases(dataset: Dataset, run: Run | None) -> tuple[int, pd.DataFrame]:
    """How many labels were judged, and the doubtful ones that nobody has corrected."""
    probabilities, table = (
        (run.probabilities, doubtful_labels(run.probabilities, dataset))
        if run
        else findings.doubts(dataset)
    )
    table = table.join(dataset.frame[["original", "place"]])
    table = table[table.label == table.original]
    order = np.argsort(-probabilities.loc[table.index].to_numpy(), axis=1)
    likely = probabilities.columns.to_numpy()[order[:, : review_list.NUMBERED_LABELS + 1]]
    cases = table.assign(
        row=table.index,
        proposal=table.predicted,
        why=review_list.reasons(
            Phrase("Chance that the label is wrong, roughly: {doubt}.", doubt=percent(doubt))
            for doubt in table.doubt
        ),
        likely=likely.tolist(),
    )
    return len(probabilities), cases.set_index("place")
