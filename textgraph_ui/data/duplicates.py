"""Documents that repeat another, as a list to review."""

from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from textgraph_core.data.dataset import Dataset
from textgraph_core.data.duplicates import duplicates
from textgraph_core.data.review import DROPPED, read_review
from textgraph_core.data.versions import revise
from textgraph_core.figures import counted
from textgraph_core.runs.workspace import Workspace
from textgraph_core.translation import Phrase, tr
from textgraph_core.translation.terms import term
from textgraph_ui import actions, plain, store, widgets
from textgraph_ui.actions import Done
from textgraph_ui.review import review_list, review_saving
from textgraph_ui.selection import Selection


def show(selection: Selection) -> None:
    dataset = selection.dataset
    cases = _cases(dataset)
    decided = read_review(Workspace(), dataset).of("duplicates", dataset)
    spare = cases[cases.is_spare & ~cases.index.isin(list(decided))]
    with widgets.row(wrap=False):
        plain.text(
            tr(
                "Documents that repeat another's words: {count:,}. Of a test text that leaks into "
                "training, the test copy stays. Copies with two labels are yours to decide.",
                count=len(cases),
            )
        )
        actions.button(
            tr("Remove {rows} now", rows=counted(len(spare), "spare row")),
            partial(_remove, dataset, spare.row.tolist()),
            f"remove_duplicates_{dataset.info.id}",
            disabled=spare.empty,
        )
    no_run = replace(selection, run_id=None)  # this page shows none, so none is trained again
    review_list.show(no_run, "duplicates", cases, tr("No document repeats another."))


def _remove(dataset: Dataset, rows: list[int]) -> Done:
    changes = review_saving.pending(dataset)
    dropped = {**dict.fromkeys(rows, DROPPED["duplicates"]), **changes.dropped}
    return review_saving.store_version(revise(dataset, replace(changes, dropped=dropped)), dataset)


@store.cached(2, Phrase("Looking for copies…"))
def _cases(dataset: Dataset) -> pd.DataFrame:
    table = duplicates(dataset)
    twins = zip(table.twin_split, table.twin, table.twin_label, strict=True)
    return table.assign(
        proposal=np.where(table.is_spare, review_list.DROP, ""),
        why=review_list.reasons(
            Phrase(
                "It repeats {split} document {row}, labelled {label}.",
                split=term(split),
                row=row,
                label=label,
            )
            for split, row, label in twins
        ),
        likely=table.twin_label.map(lambda label: [label]),
    ).set_index("place")
