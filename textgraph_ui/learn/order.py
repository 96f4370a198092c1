"""Lesson 9: what a CNN or an LSTM sees that a window graph cannot."""

import streamlit as st
from markupsafe import Markup

from textgraph_core.data.samples import sample_id
from textgraph_core.models.base import NO_EDITS
from textgraph_core.pictures.colours import label_colours
from textgraph_core.pictures.document_scene import MOST_WORDS, document_scene
from textgraph_core.pictures.outline import outline
from textgraph_core.runs.run import Run
from textgraph_ui import plain, store, widgets
from textgraph_ui.graph import component
from textgraph_ui.learn.context import Context, Question

# Each is the other read backwards, so they have the same neighbours.
TWINS = {
    "en": ("Yesterday dogs chased farmers outside", "Outside farmers chased dogs yesterday"),
    "zh": ("昨天，猴子追赶游客，据说", "据说，游客追赶猴子，昨天"),
}
READERS = {"window-gcn": "Window graph", "cnn": "CNN", "lstm": "LSTM", "texting": "Directed graph"}
SEES = {
    "window-gcn": "An edge says that two words are near. It does not say which comes first.",
    "cnn": "A filter has other weights for each place in its window, so it sees order there.",
    "lstm": "Its memory passes from word to word, so it sees order at any distance.",
    "texting": "With arrows, a message also says whether its sender came before or after.",
}


def show(context: Context) -> Question:
    puzzle, twins = sample_id("order", context.language), TWINS[context.language]
    runs = {model: store.run(f"{puzzle}-{model}") for model in READERS}
    stage, panel = widgets.stage_and_panel()
    with stage:
        reader = widgets.switch("reader", READERS)
        for column, name, text in zip(st.columns(2), "AB", twins, strict=True):
            with column:
                _graph(runs[reader], name, text)
    with panel, st.container(border=True):
        parts = [
            plain.html("<div><b>{}</b> {}</div>", *one) for one in zip("AB", twins, strict=True)
        ]
        if context.revealed:
            rows = [(READERS[model], *_answers(run, twins)) for model, run in runs.items()]
            parts += [
                plain.facts(rows, ["", "A", "B", "Right"]),
                plain.small(f"“Right” is over {runs[reader].info.scores.documents} test texts."),
                plain.html("<div><b>{}.</b> {}</div>", READERS[reader], SEES[reader]),
            ]
        st.html(plain.html('<div class="tg-stack">{}</div>', plain.joined(parts)))
    return Question(
        Markup("Who does the chasing? Which of these can tell A from B?"),
        ("The window graph", "CNN and LSTM", "All three"),
        1,
        Markup(
            "Both texts have the very same window graph, and so get the same answer. A CNN sees "
            "order within its filter, and an LSTM along the whole text. A graph needs arrows."
        ),
    )


def _graph(run: Run, name: str, text: str) -> None:
    lead = run.predictor.lead
    fixed = outline(lead, text, {}, MOST_WORDS)
    scene = document_scene(lead, text, fixed, NO_EDITS, None, {}, None)
    scene.edges = [edge for edge in scene.edges if edge.level <= scene.level]
    scene.title, scene.source, scene.note = f"Text {name}", run.info.byline, f"Text {name}"
    scene.slider, scene.all_edges, scene.views = None, [], ["graph"]
    component.draw(scene, f"order_graph_{name}")


def _answers(run: Run, texts: tuple[str, str]) -> list[str]:
    colours = label_colours(run.info.labels)
    said = [plain.chip(label, colours) for label in run.predictor.predict(texts)]
    return [*said, f"{run.info.scores.accuracy:.0%}"]
