"""The button that writes a run's report."""

from functools import partial

import streamlit as st

from textgraph_core.runs.run import Run
from textgraph_core.runs.workspace import Workspace
from textgraph_core.translation import tr
from textgraph_ui import widgets


def button(run: Run) -> None:
    with widgets.row(width="content", gap="xsmall"):
        place = st.container(width="content")
        texts = st.checkbox(
            tr("with texts"),
            value=True,
            key="report_texts",
            persist_state="session",
            help=tr(
                "The report is one HTML file for a colleague. With texts, it quotes a few of your "
                "documents that the run got wrong."
            ),
        )
    with place:
        widgets.download(tr("Report"), partial(_html, run, texts), f"report-{run.info.id}.html")


def _html(run: Run, texts: bool) -> bytes:
    from textgraph_core.reports.run_report import report_html  # it loads matplotlib

    return report_html(Workspace(), run, texts)
