"""Lesson 1: two texts that a bag of words cannot tell apart, and the graphs of a sentence."""

import streamlit as st
from markupsafe import Markup

from textgraph_core.data.samples import sample_id
from textgraph_core.figures import percent
from textgraph_core.models import DEFAULT_MODEL
from textgraph_core.models.base import NO_EDITS
from textgraph_core.pictures.colours import label_colours
from textgraph_core.pictures.document_scene import MOST_WORDS, document_scene
from textgraph_core.pictures.outline import outline
from textgraph_core.runs.run import Run
from textgraph_core.text.tokens import tokenize
from textgraph_core.translation import tr
from textgraph_ui import plain, state, store, widgets
from textgraph_ui.document import graph_choice
from textgraph_ui.graph import component
from textgraph_ui.learn.context import YES_OR_NO, Context, Question

TWINS = {
    "en": (
        "The plot was good and the music was not bad",
        "The plot was bad and the music was not good",
    ),
    "zh": ("剧情很精彩，而且音乐不糟糕", "剧情很糟糕，而且音乐不精彩"),
}


def show(context: Context) -> Question:
    puzzle, twins = sample_id("negation", context.language), TWINS[context.language]
    bag, graph = store.run(f"{puzzle}-bag"), store.run(f"{puzzle}-{DEFAULT_MODEL}")
    stage, panel = widgets.stage_and_panel()
    with stage:
        _graphs(context, twins)
    with panel, st.container(border=True):
        words = " ".join(sorted(token.word for token in tokenize(twins[0])))
        parts = [
            plain.html("<div><b>{}</b> {}</div>", *one) for one in zip("AB", twins, strict=True)
        ]
        parts.append(plain.small(tr("The bag of either: {words}", words=words)))
        if context.revealed:
            answers = zip("AB", _answers(bag, twins), _answers(graph, twins), strict=True)
            parts.append(plain.facts(answers, ["", tr("Bag of words"), tr("Graph")]))
        st.html(plain.html('<div class="tg-stack">{}</div>', plain.joined(parts)))
    bag_score, graph_score = (run.info.scores for run in (bag, graph))
    return Question(
        tr("A and B have the same words. Can a model that only counts words get both right?"),
        YES_OR_NO,
        1,
        tr(
            "Its input is the same, and so is its answer. Of {count} generated texts like these "
            "it gets {bag:.0%} right. With edges, which say what stands next to what, the same "
            "model gets {graph:.0%}.",
            count=bag_score.documents,
            bag=bag_score.accuracy,
            graph=graph_score.accuracy,
        ),
    )


def _answers(run: Run, texts: tuple[str, str]) -> list[Markup]:
    labels = run.info.labels
    return [
        plain.html("{} {}", plain.chip(labels[p.argmax()], label_colours(labels)), percent(p.max()))
        for p in run.predictor.probabilities(texts)
    ]


def _graphs(context: Context, twins: tuple[str, str]) -> None:
    classifier, texts = context.classifier, dict(zip("AB", twins, strict=True))
    with widgets.row():
        graph_choice.switch(classifier)
        drawn = widgets.switch(
            "twin", {"own": tr("Your sentence"), "A": tr("Text A"), "B": tr("Text B")}
        )
    text = texts.get(drawn, context.sentence)
    choices = graph_choice.shown(classifier)
    for number, column in enumerate(st.columns(len(choices))):
        edits = choices[number].edits(classifier, text, NO_EDITS)
        fixed = outline(classifier, text, {}, MOST_WORDS, edits.graph)
        scene = document_scene(classifier, text, fixed, edits, None, context.colours, None)
        scene.title = tr("The graph of a text")
        if len(choices) > 1:
            scene.passage, scene.views = None, ["graph"]
        scene.view = state.get_choice("view", scene.views)
        if choices[number].kind == "window":
            scene.note = tr("A window links words that stand close together. Drag it.")
        with column:
            component.draw(
                scene,
                f"lesson_graph_{number}",
                slide=choices[number].slide,
                view=lambda view: state.put(view=view),
            )
