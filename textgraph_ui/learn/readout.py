"""Lesson 3: from the nodes' states to the probabilities, number by number."""

import re

import numpy as np
import pandas as pd
import streamlit as st
from markupsafe import Markup

from textgraph_core.analysis.edge_worth import CUT_ALL
from textgraph_core.analysis.forward_pass import ForwardPass
from textgraph_core.figures import abridged, counted, percent, summands
from textgraph_core.models.steps import LOGITS, POOLING
from textgraph_core.pictures.markup import say
from textgraph_core.translation import tr
from textgraph_ui import plain
from textgraph_ui.learn.context import Context, Question, width_note
from textgraph_ui.learn.formulas import glossary, stacked, symbol
from textgraph_ui.learn.sums import COLUMNS, RESULT_DECIMALS, cells, numbered, sum_table, worked_sum
from textgraph_ui.scores import if_uncalibrated

MOST_NODES, MOST_LABELS = 8, 4


def show(context: Context) -> Question:
    numbers, labels = context.forward(), context.classifier.labels
    likeliest = np.argsort(-numbers.logits, kind="stable")
    two = sorted(likeliest[:2].tolist())  # in an order that gives nothing away
    left, right = st.columns([1.25, 1], gap="medium")
    with left:
        st.html(_pooling(numbers))
        softmax = "p = softmax(logits / T)"
        st.latex(r"\small " + stacked([*numbers.readout_formulas(), softmax]), width="content")
        width_note(numbers)
    with right:
        _last_layer(context, numbers, two)
        if context.revealed:
            st.html(_probabilities(context, numbers) + if_uncalibrated(context.selection.run))

    alone = context.classifier.probabilities([context.sentence], CUT_ALL)[0]
    return Question(
        say(
            "Which gets the larger logit: A, {a} or B, {b}? Work it out if you can.",
            a=context.chip(labels[two[0]]),
            b=context.chip(labels[two[1]]),
        ),
        ("A", "B"),
        two.index(likeliest[0]),
        say(
            "It is {label} at {share}. With no messages, the same readout would say {other} at "
            "{other_share}.",
            label=context.chip(labels[likeliest[0]]),
            share=percent(float(numbers.probabilities.max())),
            other=context.chip(labels[alone.argmax()]),
            other_share=percent(alone.max()),
        ),
    )


def pooled_parts(numbers: ForwardPass) -> pd.DataFrame:
    """Each node's state times its weight, and in the last row their sum."""
    pooled = numbers.pooled
    parts = pd.DataFrame((pooled.weight[:, None] * pooled.states)[:, :COLUMNS].numpy())
    names: dict[int | str, str] = {
        node: abridged(word, 14) for node, word in enumerate(numbers.words[:MOST_NODES])
    }
    if pooled.largest is not None:
        parts.loc["max"], names["max"] = pooled.largest[0, :COLUMNS].numpy(), tr("the maximum")
    return sum_table(parts, names, lambda n: counted(n, "other node"), "s", RESULT_DECIMALS)


def _pooling(numbers: ForwardPass) -> Markup:
    written = re.search(r"(c_\w) (\S+)", numbers.step(POOLING).formula)
    weight, node_state = written.groups() if written else ("c_i", "h_i")
    table, pooled = pooled_parts(numbers), numbers.pooled
    weights = [f"{c:.3f}" for c in pooled.weight[:MOST_NODES].tolist()]
    rows: list[list[object]] = [
        [name, weights[row] if row < len(weights) else "", *cells(values)]
        for row, (name, values) in enumerate(zip(table.index, table.to_numpy(), strict=True))
    ]
    rows[-1][0] = symbol("s")
    header = ["", symbol(weight), *numbered(f"{weight} {node_state}", len(table.columns))]
    meanings = [
        (node_state, tr("a word's state after the last round")),
        (weight, tr("its weight in the document")),
        ("s", tr("the document's vector")),
    ]
    return plain.facts(rows, header, totals=1) + glossary(meanings)


def _last_layer(context: Context, numbers: ForwardPass, two: list[int]) -> None:
    product = next((step.detail for step in numbers.steps if step.name == LOGITS), None)
    meanings = [
        (
            "T",
            tr(
                "the temperature, {temperature:.3f}, which calibrates p",
                temperature=context.classifier.temperature,
            ),
        )
    ]
    if product is None or len(product.W) > COLUMNS or max(two) >= len(product.b):
        st.html(
            glossary(
                [("W", tr("the last layer's trained weights")), ("b", tr("its bias")), *meanings]
            )
        )
        return
    s, W, b = product.s[0].numpy(), product.W[:, two].numpy(), product.b[two].numpy()
    rows = [[name, *cells(np.r_[s[n], W[n]])] for n, name in enumerate(numbered("s", len(s)))]
    rows.append([symbol("b"), "", *cells(b)])
    header = [
        "",
        "",
        *(say("{weights} for {label}", weights=symbol("W"), label=letter) for letter in "AB"),
    ]
    meanings[:0] = [("W", tr("trained weights")), ("b", tr("a trained bias"))]
    st.html(plain.facts(rows, header, totals=0) + glossary(meanings))
    if context.revealed:
        terms = [*zip(s.tolist(), W[:, 0].tolist(), strict=True), (1.0, float(b[0]))]
        st.latex(worked_sum(r"\text{logit}_A", terms, float(s @ W[:, 0] + b[0])), width="content")


def _probabilities(context: Context, numbers: ForwardPass) -> Markup:
    order, temperature = np.argsort(-numbers.logits), context.classifier.temperature
    shown, rest = order[:MOST_LABELS], order[MOST_LABELS:]
    rows = [
        [
            context.chip(context.classifier.labels[at]),
            f"{numbers.logits[at] * temperature:z.3f}",
            f"{numbers.logits[at]:z.1f}",
        ]
        for at in shown
    ]
    shares = numbers.probabilities[shown]
    if len(rest):
        rows.append([counted(len(rest), "other"), "", ""])
        shares = np.r_[shares, numbers.probabilities[rest].sum()]
    rows = [[*row, f"{p:.1%}"] for row, p in zip(rows, summands(shares, 3), strict=True)]
    return plain.facts(rows, ["", "logit", plain.html("logit / {}", symbol("T")), symbol("p")], 0)
