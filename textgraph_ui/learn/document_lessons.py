"""Lessons on the models that build one graph per document."""

from collections import defaultdict

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from textgraph_core.analysis.forward_pass import ForwardPass, receptive_field
from textgraph_core.figures import counted, summands
from textgraph_core.models.base import Edits
from textgraph_core.models.steps import AGGREGATION
from textgraph_ui import charts, plain, state, widgets
from textgraph_ui.colours import ACCENT
from textgraph_ui.graph import component
from textgraph_ui.graph.document_scene import WIDEST, document_scene, outline
from textgraph_ui.graph.scene import Slider
from textgraph_ui.learn.context import RESERVE, Context, chosen_node, node_scene
from textgraph_ui.learn.formulas import latex, stacked
from textgraph_ui.learn.sums import sum_table, worked_message
from textgraph_ui.scores import if_uncalibrated

HEIGHT = 400
DIMENSIONS = 8
MATRIX_NODES = 14
READOUT_LABELS = 6


def text_to_graph(context: Context) -> None:
    numbers = context.forward()
    fixed = outline(context.classifier, context.sentence, {}, len(numbers.words))
    reach = None
    if slider := fixed.slider:
        reach = min(max(state.get_number("width") or slider.usual, slider.low), slider.high)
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
    degrees = linked.sum(axis=1)
    words, cut = numbers.words[:MATRIX_NODES], np.s_[:MATRIX_NODES, :MATRIX_NODES]
    left, right = st.columns(2)
    with left:
        plain.caption(
            "A has the edges. In brackets is the degree d, a whole row's sum." + _first_of(numbers)
        )
        rows = [f"{plain.abridged(w, 14)} ({d:.3g})" for w, d in zip(words, degrees, strict=False)]
        charts.show(charts.heatmap(linked[cut], rows, words, ".2g", 24), HEIGHT - 60, "linked")
    with right:
        plain.caption(f"The weights that {context.title} uses in their place.")
        charts.show(charts.heatmap(weights[cut], words, words), HEIGHT - 60, "weights")
    between_two = np.argwhere(linked * (1 - np.eye(len(linked))))
    if not len(between_two):
        return
    receiver, sender = between_two[0]
    value, worked = weights[receiver, sender], ""
    by_degrees = linked / np.sqrt(np.outer(degrees, degrees)).clip(min=1e-12)
    if np.allclose(weights, by_degrees, atol=1e-5):
        product = rf"{degrees[receiver]:g} \cdot {degrees[sender]:g}"
        worked = rf" = {linked[receiver, sender]:g} / \sqrt{{{product}}}"
    with widgets.row():
        plain.text(f"From “{numbers.words[sender]}” (j) to “{numbers.words[receiver]}” (i):")
        st.latex(rf"w_{{ij}} = {latex(numbers.first_round.weight_formula)}{worked} = {value:.2f}")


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
        entries, round_one = numbers.messages(node), numbers.first_round
        names = [f"{numbers.words[numbers.sender[e]]} × {numbers.weight[e]:.3f}" for e in entries]
        values = [
            *numbers.sent[entries],
            numbers.received[node],
            numbers.states[0][node],
            numbers.states[1][node],
        ]
        shown = np.stack(values)[:, :DIMENSIONS]
        table = charts.heatmap(
            shown,
            [*names, "received", "state", "new state"],
            [f"#{d + 1}" for d in range(shown.shape[1])],
            ".3f",
            24,
        )
        charts.show(table, min(60 + 30 * len(values), 250), "messages")
        terms = numbers.terms(node, dimension=0)
        st.latex(worked_message(terms, numbers.received[node, 0], round_one.by_largest))
        with widgets.row():
            plain.caption(f"That is column #1 of {numbers.received.shape[1]}. The whole round:")
            sent = [f"sent_j = {round_one.sent_formula}"] * bool(round_one.sent_formula)
            formulas = [*sent, numbers.step(AGGREGATION).formula, *numbers.update_formulas()]
            st.latex(r"\small " + stacked(formulas))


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
    scene.note = f"{context.title} makes {most} round{'s' * (most > 1)}. Click a word."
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
        shown = np.sort(heard[np.argsort(-pull[heard])[:MATRIX_NODES]])
        order = [*shown, *np.setdiff1d(heard, shown)]
        rows = [(numbers.words[place], float(pull[place])) for place in order]
        st.html(plain.bars(rows, defaultdict(lambda: ACCENT), MATRIX_NODES))
        plain.caption(
            "Each word's share of the pull on that node's state, measured by differentiating "
            "the model."
        )


def readout(context: Context) -> None:
    numbers = context.forward()
    left, right = st.columns([1.6, 1], gap="medium")
    with left:
        table = readout_table(numbers)
        plain.caption(
            f"Each node's state times its weight c, in the first {len(table.columns)} of "
            f"{numbers.pooled.states.shape[1]} columns. They add up to the document's, s."
        )
        figure = charts.heatmap(table.to_numpy(), list(table.index), list(table.columns), ".2f", 24)
        charts.show(figure, HEIGHT, "pooled")
    with right:
        softmax = f"p = softmax(logits / T),  T = {context.classifier.temperature:.2f}"
        st.latex(stacked([*numbers.readout_formulas(), softmax]))
        plain.caption("The temperature T calibrates the probabilities.")
        st.html(_logit_table(context, numbers) + if_uncalibrated(context.selection.run))


def readout_table(numbers: ForwardPass) -> pd.DataFrame:
    pooled = numbers.pooled
    parts = pd.DataFrame((pooled.weight[:, None] * pooled.states).numpy())
    names: dict[int | str, str] = {
        node: f"{plain.abridged(word, 14)} × {pooled.weight[node]:.2f}"
        for node, word in enumerate(numbers.words[: MATRIX_NODES - 2])
    }
    if pooled.largest is not None:
        parts.loc["max"], names["max"] = pooled.largest[0].numpy(), "max over nodes"
    shown = parts.iloc[:, : DIMENSIONS + 2].rename(columns=lambda column: f"#{column + 1}")
    return sum_table(shown, names, "node", "the document", 2)


def _logit_table(context: Context, numbers: ForwardPass) -> str:
    order = np.argsort(-numbers.logits)
    shown, rest = order[:READOUT_LABELS], order[READOUT_LABELS:]
    cells: list[tuple[str, str]] = [
        (plain.chip(context.classifier.labels[at], context.colours), f"{numbers.logits[at]:z.3f}")
        for at in shown
    ]
    shares = numbers.probabilities[shown]
    if len(rest):
        cells.append((counted(len(rest), "other"), ""))
        shares = np.r_[shares, numbers.probabilities[rest].sum()]
    rows = [(*two, f"{p:.1%}") for two, p in zip(cells, summands(shares, 3), strict=True)]
    return plain.facts(rows, ["Label", "Logit / T", "Probability"], large=True)


def blurring(context: Context) -> None:
    setting, lowest = context.model.settings.reach.setting, context.model.settings.reach.lowest
    reaches = list(range(lowest, WIDEST + 5))
    passes = {reach: context.forward(reach) for reach in reaches}
    left, right = st.columns(2, gap="medium")
    with left:
        reach = min(max(state.get_number("blur") or lowest + 1, lowest), reaches[-1])
        st.slider(setting, lowest, reaches[-1], **widgets.bound("blur", reach))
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
            "xaxis": {"title": setting, "dtick": 1},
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
