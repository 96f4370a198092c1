"""One list for deciding about documents by keyboard: doubtful labels, duplicates and offers.

A list's cases are indexed by place, with the columns text, split, label, row (missing for a text
that is not in the dataset), why, likely (labels to choose by number) and proposal: a label, DROP,
or "" if there is none.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from textgraph_core.data.review import Decision, Topic, decide, read_review
from textgraph_core.figures import counted, shortened
from textgraph_core.pictures.markup import say
from textgraph_core.runs.workspace import Workspace
from textgraph_core.translation import Phrase, sentences, tr
from textgraph_core.translation.terms import capitalised, term
from textgraph_ui import actions, plain, saving, state, tables, widgets
from textgraph_ui.data.overview import colours_of
from textgraph_ui.review import review_saving
from textgraph_ui.selection import Selection

DROP = "\x1f"  # no label holds this character
NUMBERED_LABELS = 4
CARD_CHARACTERS, HEIGHT = 3000, 430
Decisions = Mapping[str, Decision | None]


@dataclass(frozen=True)
class _Desk:
    selection: Selection
    topic: Topic
    revises: bool = False  # whether the rows on screen are decided ones

    @property
    def history(self) -> list[Decisions]:
        key = f"decided {self.topic} {self.selection.dataset_id}"
        history: list[Decisions] = st.session_state.setdefault(key, [])
        return history

    def set(self, cases: pd.DataFrame, labels: pd.Series | str) -> None:
        chosen, dataset = cases.assign(chosen=labels), self.selection.dataset
        if not self.revises:  # another tab may have decided some of them since
            decided = read_review(Workspace(), dataset).of(self.topic, dataset)
            chosen = chosen[~chosen.index.isin(list(decided))]
        decisions = {
            str(place): Decision(
                was=case.label,
                label=None if case.chosen == DROP else case.chosen,
                text=case.text if pd.isna(case.row) else None,
            )
            for place, case in chosen.iterrows()
        }
        self.history.append(decide(Workspace(), dataset, self.topic, decisions))

    def undo(self) -> None:
        if self.history:
            decide(Workspace(), self.selection.dataset, self.topic, self.history.pop())

    def button(
        self, caption: str, key: str, cases: pd.DataFrame, labels: pd.Series | str, **layout: object
    ) -> None:
        """Its key has the rows, so a press can only decide those that were on screen."""
        st.button(
            caption,
            key=f"{key} {self.topic} {hash(tuple(cases.index))}",
            on_click=actions.reporting()(partial(self.set, cases, labels)),
            disabled=cases.empty,
            **layout,  # type: ignore[arg-type]
        )


def reasons(phrases: Iterable[Phrase]) -> list[Any]:
    """For the column `why`, where pandas would make plain strings of the phrases themselves."""
    return [phrase.read for phrase in phrases]


def show(selection: Selection, topic: Topic, cases: pd.DataFrame, when_empty: str) -> None:
    desk = _Desk(selection, topic)
    decided = read_review(Workspace(), selection.dataset).of(topic, selection.dataset)
    waiting = cases[~cases.index.isin(list(decided))]
    with widgets.row():
        review_saving.button(selection)
        proposed = waiting[waiting.proposal != ""]
        desk.button(
            tr("Accept all {count:,} left", count=len(proposed)), "all", proposed, proposed.proposal
        )
        undo = actions.reporting()(desk.undo)
        st.button(tr("Undo"), shortcut="U", on_click=undo, disabled=not desk.history)
        shown_decided = widgets.flip(
            f"decided_{topic}",
            tr("Show the {count:,} decided", count=len(decided)),
            tr("Back to the undecided"),
        )
    listed = _decided_cases(selection, cases, decided) if shown_decided else waiting
    if listed.empty:
        done = tr("Every row here is decided.") if len(cases) else when_empty
        plain.notice(tr("Nothing is decided yet.") if shown_decided else done, "success")
        return
    card, table = st.columns([1, 1.25], gap="medium")
    with table:
        ticked = _table(listed, topic, shown_decided)
    with card, st.container(border=True, key="case"):
        _card(replace(desk, revises=shown_decided), listed.iloc[ticked or [0]])


def _decided_cases(
    selection: Selection, cases: pd.DataFrame, decided: Mapping[str, Decision]
) -> pd.DataFrame:
    """The latest first. Some were decided elsewhere, or offered from a file that is closed."""
    frame = selection.dataset.frame
    rows = frame[frame.place.isin(list(decided))]
    own = rows.assign(row=rows.index).set_index("place")[["text", "split", "label", "row"]]
    offered = {place: one.text for place, one in decided.items() if place not in own.index}
    new = pd.DataFrame({"text": pd.Series(offered, dtype=str), "split": "new", "label": ""})
    others = pd.concat([own, new.dropna()])
    others["likely"] = [[] for _ in others.index]
    known = pd.concat([cases, others[~others.index.isin(cases.index)]])
    known = known.loc[[place for place in reversed(list(decided)) if place in known.index]]
    chosen = [DROP if (label := decided[p].label) is None else label for p in known.index]
    why = Phrase("You decided this. Another key changes it.")
    return known.assign(proposal=chosen, why=reasons([why] * len(known)))


def _table(cases: pd.DataFrame, topic: Topic, is_decided: bool) -> list[int]:
    """The places in `cases` of the ticked rows."""
    outcomes = cases.proposal.mask((cases.proposal == cases.label) & is_decided, tr("keep"))
    outcome = tr("Decision") if is_decided else tr("Proposal")
    columns = {
        tr("Split"): tables.with_shown_splits(cases).split,
        tr("Label"): cases.label,
        outcome: outcomes.replace(DROP, tr("drop")),
    }
    whole = pd.DataFrame({**columns, tr("Text"): cases.text})
    shown = whole.head(tables.MAX_ROWS)
    table = shown.assign(**{tr("Text"): shown[tr("Text")].map(shortened)})
    event = st.dataframe(
        table,
        key=f"cases {topic} {hash(tuple(shown.index))}",
        on_select="rerun",
        selection_mode="multi-row",
        hide_index=True,
        height=tables.fitted(table, HEIGHT),
        column_config={tr("Text"): st.column_config.TextColumn(width=1200)},
    )
    caption = sentences(
        tables.part_shown(len(cases), counted(len(cases), "row")),
        tr("Tick some to decide them at once."),
    )
    saving.table_file(whole.reset_index(names=tr("Place")), "review_list", caption)
    return list(event.selection.rows)


def _card(desk: _Desk, cases: pd.DataFrame) -> None:
    dataset, case = desk.selection.dataset, cases.iloc[0]
    colours, proposed = colours_of(dataset), cases[cases.proposal != ""]
    count = f" {len(cases):,}" * (len(cases) > 1)
    with widgets.row(gap="xsmall"):
        desk.button(
            tr("Accept") + count,
            "accept",
            proposed,
            proposed.proposal,
            shortcut="A",
            type="primary",
        )
        desk.button(tr("Keep") + count, "keep", cases, cases.label, shortcut="K")
        desk.button(tr("Drop") + count, "drop", cases, DROP, shortcut="D")
        if not count and not pd.isna(case.row):
            actions.link(
                tr("Graph", context="a button"),
                partial(_open_graph, int(case.row)),
                f"graph {case.name}",
            )
    labels = sorted({*dataset.label_counts(), *cases.proposal} - {"", DROP})
    labels = [label for label in labels if set(cases.label) != {label}]  # that one is Keep
    numbered = list(dict.fromkeys(filter(labels.__contains__, [*case.likely, *labels])))
    numbered = numbered[:NUMBERED_LABELS]
    with widgets.row(gap="xsmall"):
        for number, label in enumerate(numbered, 1):
            with widgets.row(gap="xxsmall", width="content"):
                desk.button(
                    "",
                    f"label {number} {label}",
                    cases,
                    label,
                    shortcut=str(number),
                    type="tertiary",
                )
                st.html(plain.chip(label, colours), width="content")
        if len(labels) > len(numbered):
            key = f"another {desk.topic} {hash(tuple(cases.index))}"
            choose = widgets.controlled(key, None, partial(desk.set, cases))
            st.selectbox(
                tr("Another label"),
                labels,
                placeholder=tr("Another label"),
                label_visibility="collapsed",
                width=180,
                **choose,
            )
    if count:
        plain.text(tr("{count:,} rows are ticked.", count=len(cases)))
        return
    st.html(
        plain.line(_verdict(case, colours))
        + plain.small(case.why())
        + plain.html(
            '<div class="tg-case" dir="auto">{}</div>', shortened(case.text, CARD_CHARACTERS)
        )
    )


def _verdict(case: pd.Series, colours: Mapping[str, str]) -> str:
    split = capitalised(term(case.split))
    given = (
        say("{text}, labelled {label}", text=split, label=plain.chip(case.label, colours))
        if case.label
        else say("{text}, no label", text=split)
    )
    proposal = tr("drop it") if case.proposal == DROP else plain.chip(case.proposal, colours)
    return plain.html("{} → {}", given, proposal) if case.proposal else given


def _open_graph(row: int) -> None:
    state.open_document(row)
    state.go("document", pane=None)
