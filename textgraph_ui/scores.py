"""A run's score and confidence, always with what a reader must know to take them rightly."""

import streamlit as st
from markupsafe import Markup

from textgraph_core.models.classifier import UNCALIBRATED
from textgraph_core.runs.records import RunInfo
from textgraph_core.runs.run import Run
from textgraph_core.translation import joined, translated
from textgraph_ui import plain


def flagged(run: RunInfo) -> str:
    """Its title, for where there is no room to spell a caveat out."""
    return translated(joined(["⚠" * bool(run.caveats()), run.title], " "))


def run_caption(run: RunInfo) -> str:
    return f"{flagged(run)} · {run.test.accuracy:.1%}" if run.test else translated(run.title)


def if_uncalibrated(run: Run) -> Markup:
    return Markup() if run.predictor.calibrated else plain.small(UNCALIBRATED)


def warn_if_uncalibrated(run: Run) -> None:
    if warning := if_uncalibrated(run):
        st.html(warning)
