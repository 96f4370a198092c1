"""The panel beside the graph: the prediction, why, and what if."""

from collections.abc import Mapping
from functools import partial

import numpy as np
import streamlit as st
from markupsafe import Markup

from textgraph_core.analysis.attribution import Explanation
from textgraph_core.analysis.faithfulness import Check, check
from textgraph_core.analysis.model_view import graph_settings, own_reach
from textgraph_core.data.versions import Changes
from textgraph_core.figures import counted, percent, shortened, summands
from textgraph_core.models import entry_of
from textgraph_core.models.base import NO_EDITS, Edits
from textgraph_core.models.run_names import in_words
from textgraph_core.pictures.markup import say
from textgraph_core.pictures.scene import Scene
from textgraph_core.runs.records import Request
from textgraph_core.runs.reproduce import starts_from_paper
from textgraph_core.runs.run import Run
from textgraph_core.translation import enumerated, tr, translated
from textgraph_core.translation.terms import capitalised, term
from textgraph_ui import actions, empty_states, plain, reader, state, store, widgets
from textgraph_ui.document import edge_worth, inspector, label, picker
from textgraph_ui.document.graph_choice import KINDS
from textgraph_ui.document.picker import OpenDocument, explained
from textgraph_ui.document.puzzle import Puzzle
from textgraph_ui.queueing import retrain
from textgraph_ui.scores import if_uncalibrated

DECIDING, LIKELIEST = 3, 3


def panel(opened: OpenDocument, scene: Scene | None, puzzle: Puzzle | None) -> None:
    with st.container(border=True):
        st.html(
            _origin(opened) + _predictions(opened) + _twin(opened) + if_uncalibrated(opened.run)
        )
        if not puzzle:
            _retrain_button(opened)
    if puzzle:
        puzzle.curve()
    if not (scene and inspector.show(opened, scene)):
        with st.container(border=True):
            edge_worth.show(opened, offer_cut=not puzzle)
            if not puzzle:
                st.html(_reasons(opened))
    with widgets.row(gap="xsmall"):
        if st.button(tr("Edit")):
            reader.dialog(tr("Edit the text"), "medium", _text_editor, opened)
        label.control(opened)
        if opened.is_edited or st.session_state.get("undo"):
            st.button(tr("Undo"), on_click=picker.undo)
    if not opened.selection.has_documents:
        empty_states.has_documents(opened.selection)


def verdict(found: Explanation, colours: Mapping[str, str], given: str | None) -> Markup:
    mark = "" if given is None else " ✓" if found.label == given else " ✗"
    share = percent(found.probabilities[found.label])
    return plain.html(
        '<div class="tg-verdict">{} {}{}</div>', plain.chip(found.label, colours), share, mark
    )


def deciding_words(found: Explanation, colours: Mapping[str, str]) -> Markup:
    words = [word for word, score in list(found.words.items())[:DECIDING] if score > 0]
    return plain.joined(
        (plain.tinted(shortened(word, 30), colours[found.label], 0.6) for word in words),
        tr(", ", context="in a list"),
    )


def _origin(opened: OpenDocument) -> Markup:
    name = tr("An example") if opened.is_example else tr("Typed text")
    if opened.row is not None:
        name = tr(
            "{split} document {row}",
            split=capitalised(term("training" if opened.split == "train" else str(opened.split))),
            row=opened.row,
        )
    if opened.is_edited:
        name = tr("{text} (edited)", text=name)
    sample = opened.selection.sample
    if opened.row is None and sample and sample.is_generated:
        return plain.small(tr("{text}; trained on generated texts", text=name))
    if opened.label is None:
        return plain.small(name)
    given = say(
        "{text}, labelled {label}", text=name, label=plain.chip(opened.label, opened.colours)
    )
    return plain.small(
        plain.joined(
            filter(None, [given, label.correction(opened)]), tr(", ", context="between clauses")
        )
    )


def _predictions(opened: OpenDocument) -> Markup:
    now, colours = opened.explanation(), opened.colours
    if opened.text == opened.original and opened.edits == NO_EDITS:
        return verdict(now, colours, opened.label) + _likeliest(now, colours)
    before = explained(opened.run, opened.original, NO_EDITS, opened.label)
    settings, reach = graph_settings(opened.run.predictor.lead), opened.edits.reach
    names = [tr("Now"), tr("Before")]
    if opened.edits.graph and not opened.is_edited:
        names = [KINDS[opened.edits.graph], tr("as trained")]
    elif settings and settings.reach and reach is not None and not opened.is_edited:
        trained = own_reach(opened.run.predictor.lead, settings, opened.text)
        names = [in_words(settings.reach.setting, reach), tr("as trained, {value}", value=trained)]
    labels = dict.fromkeys(
        [
            now.label,
            before.label,
            now.against,
            *sorted(now.probabilities, key=lambda name: -now.probabilities[name]),
        ]
    )
    shown, rest = list(labels)[:LIKELIEST], list(labels)[LIKELIEST:]
    groups = {plain.chip(label, colours): [label] for label in shown}
    if rest:
        groups[plain.html("{}", counted(len(rest), "other"))] = rest
    shares = [
        [sum(found.probabilities[label] for label in group) for found in (now, before)]
        for group in groups.values()
    ]
    rows = [
        (name, *(f"{share:.1%}" for share in row))
        for name, row in zip(groups, summands(np.array(shares), 3), strict=True)
    ]
    return verdict(now, colours, opened.label) + plain.facts(rows, ["", *names])


def _twin(opened: OpenDocument) -> Markup:
    """One right answer on a puzzle may be luck. Both of a pair cannot be."""
    sample = opened.selection.sample
    if not (sample and sample.task) or opened.row is None or opened.text != opened.original:
        return Markup()
    text, given = opened.selection.dataset.frame.iloc[opened.row ^ 1][["text", "label"]]
    said = explained(opened.run, text, opened.edits, given).label
    answer = say(
        "Its twin: {label} {mark}",
        label=plain.chip(said, opened.colours),
        mark="✓" if said == given else "✗",
    )
    return plain.html('<div title="{}">{}</div>', tr("The same words: {text}", text=text), answer)


def _likeliest(found: Explanation, colours: Mapping[str, str]) -> Markup:
    shares = found.probabilities
    labels = sorted(
        shares, key=lambda label: (label not in (found.label, found.against), -shares[label])
    )
    labels[:LIKELIEST] = sorted(labels[:LIKELIEST], key=lambda label: -shares[label])
    return plain.bars([(label, shares[label]) for label in labels], colours, LIKELIEST)


def _reasons(opened: OpenDocument) -> Markup:
    found, colours = opened.explanation(), opened.colours
    lead = opened.run.predictor.lead
    if not found.words:
        return plain.small(
            tr("This text has no words, so the prediction is only the model's starting guess.")
        )
    parts = [
        plain.line(
            say(
                "Why {label} and not {other}?",
                label=plain.chip(found.label, colours),
                other=plain.chip(found.against, colours),
            )
        )
    ]
    if words := deciding_words(found, colours):
        parts.append(plain.line(say("Top words: {words}", words=words)))
    if edges := [f"{a}–{b}" for (a, b), score in list(found.edges.items())[:DECIDING] if score > 0]:
        parts.append(
            plain.line(
                tr("Top edges: {edges}", edges=shortened(translated(enumerated(edges)), 120))
            )
        )
    if found.exact:
        parts.append(
            plain.small(
                tr(
                    "These scores are exact: those of all {count:,} words sum to the lead of "
                    "{lead:.2f} in logits.",
                    count=len(found.words),
                    lead=sum(found.words.values()),
                )
            )
        )
    if lead.unreadable(lead.split([opened.text]).without(opened.edits.removed))[0] == 1:
        parts.append(
            plain.small(tr("The model met none of these words in training, so this is a guess."))
        )
    elif len(found.words) == 1:
        parts.append(plain.small(tr("A single word has no neighbours, so the graph has no edges.")))
    if not state.presenting() and (
        checked := _checked(opened.run, opened.text, opened.edits, opened.label)
    ):
        parts.append(plain.small(tr("Check: {result}", result=checked.describe())))
    return plain.html('<div class="tg-stack">{}</div>', plain.joined(parts))


@store.cached(64)
def _checked(run: Run, text: str, edits: Edits, given: str | None) -> Check | None:
    return check(run.predictor, text, explained(run, text, edits, given), edits)


def _retrain_button(opened: OpenDocument) -> None:
    lead, edits = opened.run.predictor.lead, opened.edits
    settings = graph_settings(lead, edits)
    is_another_graph = edits.graph or edits.reach is not None
    if not (settings and settings.reach and is_another_graph and opened.selection.has_documents):
        return
    reach = edits.reach or own_reach(lead, settings, opened.text, edits)
    at = in_words(settings.reach.setting, reach)
    caption = tr("Retrain at {setting}", setting=at)
    if lead is not opened.run.predictor:
        caption = tr("Retrain {title} at {setting}", title=entry_of(lead.name).title, setting=at)
    paper = starts_from_paper(opened.run.info)
    changed = settings.changed(paper=paper) | {settings.reach.setting: reach}
    request = Request(model=lead.name, settings=changed, paper=paper, seed=opened.run.info.seed)
    actions.button(
        caption,
        partial(retrain, opened.run, opened.selection.dataset, Changes(), request),
        f"retrain_{opened.run.info.id}_{settings.graph}_{reach}",
        type="primary",
        width="stretch",
    )


def _text_editor(opened: OpenDocument) -> None:
    with st.form("editor", border=False):
        text = st.text_area(
            tr("Text"), opened.text, height=280, label_visibility="collapsed"
        ).strip()
        if not st.form_submit_button(tr("Apply", context="an edit"), type="primary"):
            return
    if not text:
        plain.notice(tr("Leave at least one word."), "warning")
        return
    picker.change(edited=None if text == opened.original else text)
    st.rerun()
