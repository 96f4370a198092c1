"""Lesson 9: what a CNN or an LSTM sees that a window graph cannot."""

from dataclasses import replace
from functools import partial

import streamlit as st

from textgraph_core.data.samples import sample_id
from textgraph_core.models.base import NO_EDITS
from textgraph_core.pictures.document_scene import MOST_WORDS, document_scene
from textgraph_core.pictures.outline import outline
from textgraph_core.pictures.scene import Scene
from textgraph_core.runs.run import Run
from textgraph_core.translation import Phrase, tr
from textgraph_ui import plain, store, widgets
from textgraph_ui.graph import component
from textgraph_ui.learn.context import Context, Question

# Each is the other read backwards, so they have the same neighbours.
TWINS = {
    "en": (
        "Yesterday dogs chased farmers outside",
        "Outside farmers chased dogs yesterday",
    ),
    "zh": ("昨天，猴子追赶游客，据说", "据说，游客追赶猴子，昨天"),
}
RIGHT_ANSWERS = ({"animals do it", "动物主动"}, {"people do it", "人主动"})
READERS = {
    "window-gcn": Phrase("Window graph"),
    "cnn": "CNN",
    "lstm": "LSTM",
    "texting": Phrase("Directed graph"),
}
SEES = {
    "window-gcn": Phrase(
        "An edge says that two words are near. It does not say which comes first."
    ),
    "cnn": Phrase(
        "A filter has other weights for each place in its window, so it sees order there."
    ),
    "lstm": Phrase("Its memory passes from word to word, so it sees order at any distance."),
    "texting": Phrase("With arrows, a message also says whether its sender came before or after."),
}


def show(context: Context) -> Question:
    puzzle, twins = sample_id("order", context.language), TWINS[context.language]
    runs = {model: store.run(f"{puzzle}-{model}") for model in READERS}
    stage, panel = widgets.stage_and_panel()
    with stage:
        reader = widgets.switch("reader", READERS)
        first, second = map(partial(_scene, runs[reader]), "AB", twins)
        second.nodes = first.nodes  # in the same places, so that only the edges can differ
        for column, scene, name in zip(st.columns(2), (first, second), "AB", strict=True):
            with column:
                component.draw(scene, f"order_graph {name}")
    with panel, st.container(border=True):
        parts = [
            plain.html("<div><b>{}</b> {}</div>", *one) for one in zip("AB", twins, strict=True)
        ]
        if context.revealed:
            rows = [(READERS[model], *_marks(run, twins)) for model, run in runs.items()]
            parts += [
                plain.facts(rows, ["", "A", "B", tr("All")]),
                plain.small(
                    tr(
                        "“All” is the accuracy on {count} test texts.",
                        count=runs[reader].info.scores.documents,
                    )
                ),
                plain.line(plain.bold(tr("{sentence}.", sentence=READERS[reader])), SEES[reader]),
            ]
        st.html(plain.html('<div class="tg-stack">{}</div>', plain.joined(parts)))
    return Question(
        tr("Who does the chasing? Which of these can tell A from B?"),
        (Phrase("The window graph"), Phrase("CNN and LSTM"), Phrase("All three")),
        1,
        tr(
            "Both texts have the very same window graph, and so get the same answer. A CNN "
            "sees order within its filter, and an LSTM along the whole text. A graph needs "
            "arrows."
        ),
    )


def _scene(run: Run, name: str, text: str) -> Scene:
    lead = run.predictor.lead
    scene = document_scene(
        lead, text, outline(lead, text, {}, MOST_WORDS), NO_EDITS, None, {}, None
    )
    scene.edges = [edge for edge in scene.edges if edge.level <= scene.level]
    scene.title = scene.note = tr("Text {name}", name=name)
    return replace(scene, slider=None, all_edges=[], views=["graph"], source=run.info.byline)


def _marks(run: Run, texts: tuple[str, str]) -> list[str]:
    answers = zip(run.predictor.predict(texts), RIGHT_ANSWERS, strict=True)
    return [
        *("✓" if said in right else "✗" for said, right in answers),
        f"{run.info.scores.accuracy:.0%}",
    ]
