"""Lesson 8: what edges are worth on real data, and why that differs."""

import plotly.graph_objects as go
import streamlit as st

from textgraph_core.analysis.edge_worth import CUT_ALL
from textgraph_core.data.samples import NEWS
from textgraph_core.models import BASELINE, DEFAULT_MODEL
from textgraph_core.models.base import NO_EDITS
from textgraph_core.pictures.colours import ACCENT, GREY
from textgraph_core.shipping.findings import findings
from textgraph_core.translation import Phrase, tr, translated
from textgraph_ui import charts, plain, state, store, widgets
from textgraph_ui.learn.context import Context, Question

SETS = {
    "trec": Phrase("TREC, questions"),
    "mr": Phrase("MR, film reviews"),
    "r8": Phrase("R8, newswire"),
    NEWS: Phrase("Sample news"),
}
# The runs read these in English. A translation adds their meaning.
EXAMPLES = {
    "trec": (Phrase("What poet is the oldest"), Phrase("What is a poet")),
    "r8": (
        Phrase("Oil prices rose as Opec cut output"),
        Phrase("Output cut Opec as rose prices oil"),
    ),
}
TASKS = {
    "trec": Phrase(
        "TREC asks what a question is after, such as a person (HUM) or a definition (DESC)."
    ),
    "r8": Phrase("R8 asks what a news story is about."),
}


def show(context: Context) -> Question:
    found = findings()
    left, right = st.columns([1, 1.1], gap="medium")
    with left:
        for name in EXAMPLES:
            _card(name, context.revealed)
    with right:
        if context.revealed:
            charts.show(_chart(found.edges), 300, "real_data", tr("TextING's test accuracy in %"))
            news = found.edges[NEWS]
            plain.caption(
                tr(
                    "TextING's test accuracy when trained so; the mean of {seeds} runs.",
                    seeds=found.seeds,
                )
            )
            plain.text(
                tr(
                    "Real reviews gain far less than ours, which were made to hang on a “not”. On "
                    "the news sample TextING beats TF-IDF, {real:.1f} to {baseline:.1f}, but not "
                    "by its graph: with no edges it gets {none:.1f}. The lead comes from its "
                    "pretrained word vectors, without which it gets {no_vectors:.1f}.",
                    real=news["real"],
                    baseline=news[BASELINE],
                    none=news["none"],
                    no_vectors=news["no vectors"],
                )
            )
    gains = [found.edges[name]["real"] - found.edges[name]["none"] for name in EXAMPLES]
    return Question(
        tr("On which of these two real datasets do edges add more to the accuracy?"),
        ("TREC", "R8"),
        int(gains[1] > gains[0]),
        tr(
            "They add {trec:z.1f} points on TREC and {r8:z.1f} on R8. A question turns on which "
            "word follows “what”. A story's topic shows in its words, in any order. A graph "
            "helps where the label depends on how words combine.",
            trec=gains[0],
            r8=gains[1],
        ),
    )


def _card(name: str, revealed: bool) -> None:
    run_id, texts = f"{name}-{DEFAULT_MODEL}", EXAMPLES[name]
    predictor = store.run(run_id).predictor
    answers = [
        [predictor.labels[best] for best in predictor.probabilities(texts, edits).argmax(axis=1)]
        for edits in (NO_EDITS, CUT_ALL)[: 1 + revealed]
    ]
    header = ["", tr("It says"), tr("Edges cut")][: 1 + len(answers)]
    with st.container(border=True):
        with widgets.row(wrap=False):
            st.html(plain.line(plain.bold(TASKS[name])))
            if st.button(tr("Open"), key=f"open_{name}"):
                state.open_dataset(name, run_id)
                state.open_document(text=texts[-1])
                state.go("document", pane=None)
        st.html(plain.facts(zip(texts, *answers, strict=True), header, totals=0))


def _chart(edges: dict[str, dict[str, float]]) -> go.Figure:
    bars = [
        go.Bar(
            y=list(map(translated, SETS.values())),
            x=[edges[name][kind] for name in SETS],
            name=title,
            orientation="h",
            marker_color=colour,
            texttemplate="%{x:.1f}",
            textposition="outside",
            hoverinfo="skip",
        )
        for kind, title, colour in (
            ("real", tr("with edges"), ACCENT),
            ("none", tr("no edges"), GREY),
        )
    ]
    return go.Figure(
        bars, {"yaxis": {"autorange": "reversed"}, "xaxis": {"range": [0, 112], "visible": False}}
    )
