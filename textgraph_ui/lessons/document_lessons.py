"""Lessons on the models that build one graph per document."""

from collections import defaultdict

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from textgraph_core.analysis.forward_pass import ForwardPass, receptive_field
from textgraph_core.models.base import Edits
from textgraph_ui import charts, plain, state, widgets
from textgraph_ui.colours import ACCENT
from textgraph_ui.graph import component
from textgraph_ui.graph.document_scene import WIDEST, document_scene, outline
from textgraph_ui.graph.scene import Slider
from textgraph_ui.lessons.context import RESERVE, Context, chosen_node, node_scene

HEIGHT = 400
DIMENSIONS = 8
MATRIX_NODES = 14


def text_to_graph(context: Context) -> None:
    numbers = context.forward()
    fixed = outline(context.classifier, context.sentence, {}, len(numbers.words))
    assert fixed.slider
    reach = min(
        max(state.get_number("width") or fixed.slider.usual, fixed.slider.low), fixed.slider.high
    )
    word = state.get("node")
    scene = document_scene(
        context.classifier,
        context.sentence,
        fixed,
        Edits(reach=reach),
        None,
        context.colours,
        fixed.ranked[int(word)] if word.isdecimal() and int(word) < len(fixed.ranked) else None,
    )
    scene.view = state.get_choice("drawing", scene.views)
    component.draw(
        scene,
        "lesson_graph",
        reserve=RESERVE,
        slide=lambda value: state.put(width=value),
        view=lambda view: state.put(drawing=view),
        node=lambda word: state.put(node=fixed.ranked.index(word) if word else None),
    )


def normalising(context: Context) -> None:
    numbers = context.forward()
    linked, weights = numbers.matrices()
    words, cut = numbers.words[:MATRIX_NODES], np.s_[:MATRIX_NODES, :MATRIX_NODES]
    left, right = st.columns(2)
    with left:
        plain.caption(
            "A: a 1 for each edge. A row's sum is that node's degree." + _first_of(numbers)
        )
        charts.show(charts.heatmap(linked[cut], words, words, ".0f"), HEIGHT - 60, "linked")
    with right:
        plain.caption(f"The weights that {context.model.title} uses in their place.")
        charts.show(charts.heatmap(weights[cut], words, words), HEIGHT - 60, "weights")
    receiver, sender = np.argwhere(linked * (1 - np.eye(len(linked))))[0]
    degrees, value = linked.sum(axis=1), weights[receiver, sender]
    by_degrees = np.allclose(
        weights, linked / np.sqrt(np.maximum(np.outer(degrees, degrees), 1)), atol=1e-5
    )
    worked = (
        rf" = \frac{{1}}{{\sqrt{{{degrees[receiver]:.0f} \cdot {degrees[sender]:.0f}}}}}"
        if by_degrees
        else ""
    )
    with widgets.row():
        plain.text(f"From “{numbers.words[sender]}” (j) to “{numbers.words[receiver]}” (i):")
        st.latex(rf"w_{{ij}} = {context.model.WEIGHT}{worked} = {value:.2f}")


def message_passing(context: Context) -> None:
    numbers = context.forward()
    node, size = chosen_node(numbers), len(numbers.words)
    left, right = st.columns([1, 1.25])
    with left:
        scene = node_scene(numbers)
        scene.selected = str(node)
        component.draw(
            scene,
            "message_graph",
            reserve=RESERVE,
            node=lambda place: state.put(node=place or node),
        )
    with right:
        with widgets.row():
            st.button("Previous", on_click=lambda: state.put(node=(node - 1) % size))
            st.button(
                "Next node", type="primary", on_click=lambda: state.put(node=(node + 1) % size)
            )
            st.html(
                plain.html(
                    "<div><b>{}</b>, node {} of {}</div>", numbers.words[node], node + 1, size
                )
            )
        messages = numbers.messages(node, dimension=0)
        names = [f"{numbers.words[sender]} × {weight:.2f}" for sender, weight, _ in messages]
        values = [
            *(numbers.states[0][sender] for sender, _, _ in messages),
            numbers.received[node],
            numbers.states[0][node],
            numbers.states[1][node],
        ]
        table = charts.heatmap(
            np.stack(values)[:, :DIMENSIONS],
            [*names, "received a", "state h", "new state h′"],
            [f"#{d + 1}" for d in range(DIMENSIONS)],
            ".3f",
            24,
        )
        charts.show(table, min(60 + 30 * len(values), 290), "messages")
        st.latex(worked_message(numbers, node, context.model.takes_largest))
        with widgets.row():
            plain.caption(f"That is column #1 of {numbers.received.shape[1]}. Then the update:")
            st.latex(context.model.UPDATE)


def worked_message(numbers: ForwardPass, node: int, largest: bool) -> str:
    """LaTeX for the first number that `node` receives, with this sentence's values."""
    terms = [
        rf"{weight:.2f} \cdot {f'({value:.3f})' if value < 0 else f'{value:.3f}'}"
        for _, weight, value in numbers.messages(node, 0)
    ]
    joint = r",\ " if largest else " + "
    lines = [joint.join(terms[at : at + 4]) for at in range(0, len(terms), 4)] or ["0"]
    body = (joint + r"\\ &\quad ").join(lines)
    body = rf"\max({body})" if largest else body
    return (
        rf"\small\begin{{aligned}} a_1 &= {body} = {numbers.received[node, 0]:.3f} \end{{aligned}}"
    )


def receptive_field_lesson(context: Context) -> None:
    numbers = context.forward()
    node, most = chosen_node(numbers), len(numbers.states) - 1
    rounds = min(1 if (chosen := state.get_number("rounds")) is None else chosen, most)
    pull = receptive_field(context.classifier, context.sentence, node, rounds)
    scene = node_scene(numbers)
    for drawn, share in zip(scene.nodes, pull.tolist(), strict=True):
        drawn.colour, drawn.strength = (ACCENT, 0.35 + 0.65 * share**0.5) if share else (None, 0)
    scene.nodes[node].kind, scene.nodes[node].colour = "document", ACCENT
    scene.slider = Slider("rounds", 0, most, rounds, most)
    scene.note = f"{context.model.title} makes {most} round{'s' * (most > 1)}. Click a word."
    left, right = st.columns([2, 1])
    with left:
        component.draw(
            scene,
            "field_graph",
            reserve=RESERVE,
            node=lambda place: state.put(node=place or node),
            slide=lambda value: state.put(rounds=value),
        )
    with right:
        heard = np.flatnonzero(pull)
        plain.text(
            f"“{numbers.words[node]}” has heard {len(heard)} of the {len(pull)} nodes, itself "
            "included."
        )
        rows = [
            (numbers.words[place], float(pull[place]), plain.percent(pull[place]))
            for place in heard[:16]
        ]
        st.html(plain.bars(rows, defaultdict(lambda: ACCENT)))
        plain.caption(
            "Each word's share of the pull on that node's state, measured by differentiating "
            "the model."
        )


def readout(context: Context) -> None:
    numbers = context.forward()
    left, right = st.columns([1.6, 1], gap="medium")
    with left:
        shown = min(len(numbers.words), MATRIX_NODES)
        names = [
            f"{word} × {weight:.2f}"
            for word, weight in zip(numbers.words[:shown], numbers.pool_weight, strict=False)
        ]
        values = np.vstack([numbers.pooled[:shown], numbers.document])[:, : DIMENSIONS + 2]
        plain.caption(
            f"The first numbers of each node's {len(numbers.document)}, with its weight c."
            + _first_of(numbers)
        )
        charts.show(
            charts.heatmap(
                values,
                [*names, "the document"],
                [f"#{d + 1}" for d in range(values.shape[1])],
                ".2f",
                24,
            ),
            HEIGHT,
            "pooled",
        )
    with right:
        st.latex(context.model.READOUT)
        st.latex(r"p = \operatorname{softmax}(\text{logits})")
        if r"f\Big(" in context.model.READOUT:
            plain.caption(
                "f rescales the document's vector. In the paper's recipe it is a ReLU, or absent."
            )
        order = np.argsort(-numbers.logits)[:8]
        labels = [context.classifier.labels[place] for place in order]
        rows = [
            (
                plain.chip(label, context.colours),
                f"{numbers.logits[at]:.2f}",
                f"{numbers.probabilities[at]:.1%}",
            )
            for label, at in zip(labels, order, strict=True)
        ]
        st.html(plain.facts(rows, ["Label", "Logit", "Probability"], large=True))


def blurring(context: Context) -> None:
    settings = context.model.settings
    lowest = 2 if settings.graph == "window" else 1
    reaches = list(range(lowest, WIDEST + 5))
    passes = {reach: context.forward(reach) for reach in reaches}
    left, right = st.columns(2, gap="medium")
    with left:
        reach = min(max(state.get_number("blur") or lowest + 1, lowest), reaches[-1])
        st.slider(settings.reach_name, lowest, reaches[-1], **widgets.bound("blur", reach))
        means = [passes[one].mean_likeness() for one in reaches]
        curve = go.Scatter(
            x=reaches,
            y=means,
            line_color=ACCENT,
            mode="lines+markers",
            marker_size=[16 if one == reach else 6 for one in reaches],
            hoverinfo="skip",
        )
        axes = {
            "xaxis": {"title": settings.reach_name, "dtick": 1},
            "yaxis": {"title": "Mean likeness of two nodes", "range": [min(0, *means), 1.05]},
        }
        charts.show(go.Figure(curve, axes), HEIGHT - 70, "blur_curve")
    with right:
        numbers = passes[reach]
        plain.caption(
            "The cosine between what two nodes receive. At 1 they cannot be told apart."
            + _first_of(numbers)
        )
        words = numbers.words[:MATRIX_NODES]
        charts.show(
            charts.heatmap(numbers.likeness()[:MATRIX_NODES, :MATRIX_NODES], words, words, ".1f"),
            HEIGHT - 10,
            "likeness",
        )


def _first_of(numbers: ForwardPass) -> str:
    return (
        f" The first {MATRIX_NODES} of {len(numbers.words)} nodes."
        if len(numbers.words) > MATRIX_NODES
        else ""
    )
