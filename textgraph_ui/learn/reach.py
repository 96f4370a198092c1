"""Lesson 4: the receptive field, or how far a word's message travels."""

from collections import defaultdict

import numpy as np
import streamlit as st

from textgraph_core.analysis.forward_pass import receptive_field
from textgraph_core.figures import counted
from textgraph_core.pictures.colours import ACCENT
from textgraph_core.pictures.scene import Slider
from textgraph_core.translation import sentences, tr
from textgraph_ui import plain, state, widgets
from textgraph_ui.graph import component
from textgraph_ui.learn.context import Context, Question, chosen_node, node_scene

MOST_BARS = 12


def show(context: Context) -> Question:
    numbers = context.forward()
    node, most = chosen_node(numbers, len(numbers.words) - 1), len(numbers.states) - 1
    fields = [
        receptive_field(context.classifier, context.sentence, node, n) for n in range(most + 1)
    ]
    last = most if context.revealed else most - 1
    rounds = last if (asked := state.get_number("field")) is None else min(asked, last)
    word, pull = numbers.words[node], fields[rounds]

    scene = node_scene(numbers, tr("The receptive field of “{word}”", word=word))
    for drawn, share in zip(scene.nodes, pull.tolist(), strict=True):
        drawn.colour, drawn.strength = (ACCENT, 0.35 + 0.65 * share**0.5) if share else (None, 0)
    scene.nodes[node].kind, scene.nodes[node].colour = "document", ACCENT
    scene.slider = Slider(tr("rounds"), 0, last, rounds, last)
    scene.caption = tr("The solid word has heard the violet ones.")
    scene.note = sentences(scene.caption, tr("Click another."))
    stage, panel = widgets.stage_and_panel()
    with stage:
        component.draw(
            scene,
            "field_graph",
            node=lambda place: state.put(node=place or node),
            slide=lambda value: state.put(field=value),
        )
    with panel:
        heard = np.flatnonzero(pull)
        shown = np.sort(heard[np.argsort(-pull[heard])[:MOST_BARS]])
        rows = [
            (numbers.words[at], float(pull[at])) for at in [*shown, *np.setdiff1d(heard, shown)]
        ]
        plain.text(
            tr(
                "What moves the state of “{word}” after {rounds}:",
                word=word,
                rounds=counted(rounds, "round"),
            )
        )
        st.html(plain.bars(rows, defaultdict(lambda: ACCENT), MOST_BARS))
        plain.caption(tr("Each word's share of the pull, measured by differentiating the model."))

    others = [int(np.count_nonzero(np.delete(field, node))) for field in fields]
    options = sorted({others[-2], others[-1], others[-1] + 1, len(pull) - 1})
    settings, rule = context.model.settings, ""
    if settings.applies("window"):
        span = settings.window - 1
        rule = tr(
            "An edge spans up to window − 1 = {span} positions, so the reach is {span} × {rounds} "
            "= {reach} on either side.",
            span=span,
            rounds=most,
            reach=span * most,
        )
    return Question(
        tr(
            "{model} makes {rounds}. By the end, how many other words has “{word}” heard?",
            model=context.title,
            rounds=counted(most, "round"),
            word=word,
        ),
        list(map(str, options)),
        options.index(others[-1]),
        sentences(
            tr(
                "It has heard {count}. Each round carries a message one edge further.",
                count=others[-1],
            ),
            rule,
        ),
    )
