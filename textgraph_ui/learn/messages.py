"""Lesson 2: one round of message passing into one word, number by number."""

import numpy as np
import streamlit as st

from textgraph_core.analysis.forward_pass import ForwardPass
from textgraph_core.analysis.leanings import Leanings, leanings
from textgraph_core.figures import abridged
from textgraph_core.models import entry_of
from textgraph_core.models.steps import AGGREGATION, INPUT
from textgraph_core.pictures.markup import say
from textgraph_core.pictures.tints import leaning_player
from textgraph_core.translation import tr
from textgraph_core.translation.terms import titled
from textgraph_ui import plain, state
from textgraph_ui.graph import component
from textgraph_ui.learn.context import (
    YES_OR_NO,
    Context,
    Question,
    chosen_node,
    node_scene,
    width_note,
)
from textgraph_ui.learn.formulas import defined_by, glossary, latex, stacked, symbol
from textgraph_ui.learn.sums import cells, numbered, worked_sum


def show(context: Context) -> Question:
    numbers, found = context.forward(), leanings(context.classifier, context.sentence)
    node = chosen_node(numbers, numbers.words.index(_most_turned(found)))
    scene = node_scene(numbers, tr("Message passing"))
    scene.selected = str(node)
    last = 1 if context.revealed else 0
    shown = last if (asked := state.get_number("round")) is None else min(asked, last)
    scene.player = leaning_player(found, context.colours, numbers.words, shown)
    scene.player.rounds, scene.player.resting = last, ""
    left, right = st.columns([1, 1.25], gap="medium")
    with left:
        component.draw(
            scene,
            "message_graph",
            node=lambda place: state.put(node=place or node),
            round=lambda rounds: state.put(round=rounds),
        )
    with right:
        _arithmetic(numbers, node)
        plain.caption(titled(context.title, entry_of(context.classifier.name).summary))
        width_note(numbers)

    word = numbers.words[node]
    before, after = (found.after(rounds)[word][0] for rounds in (0, 1))
    return Question(
        say(
            "“{word}” starts by leaning to {label}. Will it still, once its neighbours' messages "
            "are in?",
            word=word,
            label=context.chip(before),
        ),
        YES_OR_NO,
        int(before != after),
        say(
            "The readout of the next lesson would have taken “{word}” for {before}, and now takes "
            "it for {after}. Its state has come to stand for the word among these neighbours. "
            "Press Play.",
            word=word,
            before=context.chip(before),
            after=context.chip(after),
        ),
    )


def _most_turned(found: Leanings) -> str:
    """The word that the first round takes furthest from its label; if any can, to another one."""
    rows, first = np.arange(len(found.words)), found.pushes[0].argmax(axis=1)
    fall = (found.pushes[0] - found.pushes[1])[rows, first]
    return found.words[np.lexsort((fall, found.pushes[1].argmax(axis=1) != first))[-1]]


def _arithmetic(numbers: ForwardPass, node: int) -> None:
    round_one, aggregation = numbers.first_round, numbers.step(AGGREGATION).formula
    entries, updates, degrees = numbers.messages(node), numbers.update_formulas(), numbers.degrees
    state_of_sender = defined_by(numbers.step(INPUT).formula, "j")
    sent = "m_j" if round_one.sent_formula else state_of_sender
    received, by_degrees = defined_by(aggregation, "i"), "Â" in aggregation
    is_one_symbol = " " not in round_one.weight_formula
    weight = "Â_ij" if by_degrees else round_one.weight_formula if is_one_symbol else "w_ij"

    rows: list[list[object]] = [
        [
            abridged(numbers.words[sender], 14),
            f"{degrees[sender]:g}",
            f"{numbers.weight[entry]:.3f}",
            *cells(numbers.sent[entry]),
        ]
        for entry, sender in zip(entries, numbers.sender[entries], strict=True)
    ]
    results = {received: numbers.received[node]}
    if updates:
        results[defined_by(updates[-1], "i")] = numbers.states[1][node]
    rows += [[symbol(name), "", "", *cells(values)] for name, values in results.items()]
    width = numbers.received.shape[1]
    header = [symbol("j"), symbol("d_j"), symbol(weight), *numbered(sent, width)]
    meanings = [
        ("i", tr("the receiver, “{word}”", word=numbers.words[node])),
        (
            "j",
            tr("a sender, and through a loop i is one too")
            if node in numbers.sender[entries]
            else tr("a sender"),
        ),
        (
            "d",
            say(
                "a node's number of senders, so {symbol} = {degree:g}",
                symbol=symbol("d_i"),
                degree=degrees[node],
            ),
        ),
        *([("A_ij", tr("1 for an edge"))] if "A_ij" in round_one.weight_formula else []),
        (
            weight,
            tr("its weight, scaled so that a well-linked word does not drown the rest")
            if by_degrees
            else tr("its weight"),
        ),
        (sent, tr("what is sent") if round_one.sent_formula else tr("the sender's state")),
        (received, tr("the aggregated messages")),
        *([(list(results)[-1], tr("the new state"))] if updates else []),
    ]
    st.html(plain.facts(rows, header, totals=len(results)) + glossary(meanings))

    formulas = [f"{weight} = {round_one.weight_formula}"] * (weight != round_one.weight_formula)
    formulas += [f"{sent} = {round_one.sent_formula}"] * bool(round_one.sent_formula)
    with st.container(horizontal=True):
        st.latex(r"\small " + stacked([*formulas, aggregation, *updates]), width="content")
        terms, first = numbers.terms(node, dimension=0), numbers.received[node, 0]
        worked = worked_sum(latex(received) + "[1]", terms, first, round_one.by_largest)
        st.latex(worked, width="content")
