"""A run's score and confidence, always with what a reader must know to take them rightly."""

import streamlit as st
from markupsafe import Markup

from textgraph_core.analysis.comparison import wilson_interval
from textgraph_core.errors import TextGraphError
from textgraph_core.models.classifier import UNCALIBRATED
from textgraph_core.runs.records import RunInfo, Scores
from textgraph_core.runs.run import Run
from textgraph_ui import plain


def scores_of(run: RunInfo) -> Scores:
    scores = run.test or run.validation
    if scores is None:
        raise TextGraphError(
            "This dataset is too small to hold any documents out, so there are no errors to study."
        )
    return scores


def score_line(run: RunInfo) -> str:
    scores = scores_of(run)
    low, high = wilson_interval(scores.accuracy, scores.documents)
    original = (
        f" · {run.test_original.accuracy:.1%} on the original test labels"
        if run.test_original
        else ""
    )
    wrong = round(scores.documents * (1 - scores.accuracy))
    line = (
        f"Accuracy {scores.accuracy:.1%} ({100 * low:.1f}–{100 * high:.1f}){original} · "
        f"macro-F1 {scores.macro_f1:.1%} · "
        f"{wrong:,} wrong of {scores.documents:,} {'test' if run.test else 'validation'} documents"
    )
    return "\n".join([line, *(f"⚠ {caveat}" for caveat in run.caveats())])


def flagged(run: RunInfo) -> str:
    """Its title, for where there is no room to spell a caveat out."""
    return f"⚠ {run.title}" if run.caveats() else run.title


def run_caption(run: RunInfo) -> str:
    return f"{flagged(run)} · {run.test.accuracy:.1%}" if run.test else run.title


def if_uncalibrated(run: Run) -> Markup:
    return Markup() if run.predictor.calibrated else plain.small(UNCALIBRATED)


def warn_if_uncalibrated(run: Run) -> None:
    if warning := if_uncalibrated(run):
        st.html(warning)
