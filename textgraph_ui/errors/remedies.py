"""What to do about each cause of errors, with the way there."""

from functools import partial

import pandas as pd

from textgraph_core.analysis import error_signs as signs
from textgraph_core.data.versions import merge_labels
from textgraph_core.runs.records import Request
from textgraph_core.translation import Phrase, tr, translated
from textgraph_ui import actions, plain, state
from textgraph_ui.data.changes import edit_labels
from textgraph_ui.queueing import start_training
from textgraph_ui.selection import Selection

# (advice, the button, its page, that page's view)
_ELSEWHERE: dict[str, tuple[str, str, str, dict[str, str]]] = {
    signs.UNKNOWN_WORDS: (
        Phrase("Train on more texts like these, so that their words are learned."),
        Phrase("Grow the training set"),
        "apply",
        {"apply": "grow"},
    ),
    signs.SHORT: (
        Phrase("Few words give little to go by. Have a person look at the unsure ones."),
        Phrase("Set a review threshold"),
        "apply",
        {"apply": "file"},
    ),
    signs.TWIN: (
        Phrase("One of the two labels is probably wrong."),
        Phrase("Review the training labels"),
        "errors",
        {"errors": "doubtful", "part": "train", "more": "1"},
    ),
    signs.AGREED: (
        Phrase("The label may be what is wrong."),
        Phrase("Review these labels"),
        "errors",
        {"errors": "doubtful", "part": "held-out", "more": "1"},
    ),
}


def show(selection: Selection, sign: str, errors: pd.DataFrame) -> None:
    """`errors` are those with this sign."""
    if errors.empty:
        return
    if sign in _ELSEWHERE:
        advice, caption, page, view = _ELSEWHERE[sign]
        plain.text(advice)
        actions.link(translated(caption), partial(state.go, page, **view), f"remedy {sign}")
    elif sign == signs.CLOSE:
        plain.text(tr("A vote of several models settles some close calls."))
        training = partial(start_training, selection.dataset_id, Request(model="ensemble"))
        actions.button(tr("Train an ensemble"), training, f"remedy_{selection.dataset_id}")
    elif sign == signs.CONFUSED:
        pairs = pd.Series(map(frozenset, zip(errors.label, errors.predicted, strict=True)))
        pair = sorted(pairs.value_counts().index[0])
        merged = " + ".join(pair)
        plain.text(
            tr(
                "If {one} and {other} mean the same to you, make them one label.",
                one=pair[0],
                other=pair[1],
            )
        )
        actions.confirm(
            tr("Merge them"),
            [
                tr(
                    "Make a new version in which both are {merged}? This one stays as it is.",
                    merged=merged,
                )
            ],
            tr("Merge the two labels"),
            partial(
                edit_labels, selection.dataset, partial(merge_labels, labels=pair, into=merged)
            ),
            f"remedy_{selection.dataset_id}_{merged}",
        )
