"""Choosing or typing the open document, and the what-if edits on it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
import streamlit as st

from textgraph_core.analysis.attribution import Explanation, explain, pair_of
from textgraph_core.analysis.edge_worth import has_edges
from textgraph_core.analysis.model_view import reads
from textgraph_core.data import limits
from textgraph_core.data.dataset import Dataset
from textgraph_core.data.samples import NEWS, SAMPLES, sentence_for
from textgraph_core.errors import MissingError
from textgraph_core.models.base import NO_EDITS, Edits
from textgraph_core.runs.run import Run
from textgraph_core.translation import Phrase, tr
from textgraph_ui import actions, plain, reader, state, store, tables, widgets
from textgraph_ui.document import graph_choice
from textgraph_ui.selection import Selection, follow_language

_UNDONE = ("edited", "removed", "cut", "no_edges")
FIRST_DOCUMENT_CHARACTERS = 190


@dataclass(frozen=True)
class OpenDocument:
    selection: Selection
    run: Run  # the selected one, or on a puzzle its variant for the graph on screen
    text: str
    original: str  # the text before the user edited it
    row: int | None  # in the dataset
    label: str | None
    split: str | None
    edits: Edits

    @property
    def is_example(self) -> bool:
        return self.row is None and not state.get("text")

    @property
    def is_edited(self) -> bool:
        return self.text != self.original or replace(self.edits, reach=None, graph=None) != NO_EDITS

    def explanation(self, run: Run | None = None) -> Explanation:
        """Under the selected run, or another one on its own graph."""
        is_selected = run is None or run.info.id == self.run.info.id
        edits = self.edits if is_selected else replace(self.edits, reach=None, graph=None)
        return explained(run or self.run, self.text, edits, self.label)

    @property
    def colours(self) -> Mapping[str, str]:
        return self.selection.colours


@store.cached(64)
def explained(run: Run, text: str, edits: Edits, given: str | None) -> Explanation:
    return explain(run.predictor, text, edits, given)


def controls(selection: Selection) -> None:
    def open_typed(text: str) -> None:
        state.open_document(text=text)
        follow_language(selection, text)

    typed = state.get("text") if state.get_number("doc") is None else ""
    st.text_input(
        tr("Your own text"),
        placeholder=tr("Type any text and press Enter"),
        label_visibility="collapsed",
        **widgets.controlled("typed", typed, open_typed),
    )
    if selection.has_documents:
        for icon, step, hint in (
            ("chevron_left", -1, tr("Previous document")),
            ("chevron_right", 1, tr("Next document")),
        ):
            st.button(
                "",
                icon=f":material/{icon}:",
                help=hint,
                key=f"step{step}",
                on_click=actions.reporting()(_step),
                args=(selection, step),
            )
        if st.button(tr("Browse")):
            reader.dialog(tr("Choose a document"), "large", _browse, selection.dataset)


def open_document(selection: Selection, variant: Run | None = None) -> OpenDocument:
    row, typed, edited = state.get_number("doc"), state.get("text"), state.get("edited")
    limits.check(
        len(edited or typed), limits.DOCUMENT_CHARACTERS, Phrase("The text"), Phrase("characters")
    )
    original = typed or sentence_for(selection.dataset_id) or SAMPLES[NEWS].sentence
    label = split = None
    opens_on_example = selection.sample and selection.sample.kind == "reviews"
    if row is None and not typed and selection.has_documents and not opens_on_example:
        row = _first_document(selection.dataset)
        state.put(doc=row)
    if row is not None:
        if not selection.has_documents or row >= len(selection.dataset.frame):
            raise MissingError(
                "Document {row} of {dataset} is not in this workspace. Type a text, or pick "
                "another.",
                row=row,
                dataset=selection.dataset_name,
            )
        original, label, split = selection.dataset.frame.iloc[row][
            ["text", "label", "split"]
        ].tolist()
    text = edited or typed or original
    run = variant or selection.run
    edits = _edits(selection, run, text)
    return OpenDocument(selection, run, text, original, row, label or None, split, edits)


def change(**values: object) -> None:
    """A what-if change that `undo` can take back."""
    st.session_state.setdefault("undo", []).append({name: state.get(name) for name in _UNDONE})
    state.put(**values)


def undo() -> None:
    # A link may arrive with edits and no history: then the one step back is to no edits.
    history = st.session_state.get("undo")
    state.put(**(history.pop() if history else dict.fromkeys(_UNDONE)))


def toggle_word(edits: Edits, word: str) -> None:
    change(removed=",".join(sorted(edits.removed ^ {word})))


def toggle_edge(edits: Edits, pair: tuple[str, str]) -> None:
    change(cut=",".join("~".join(one) for one in sorted(edits.cut ^ {pair_of(*pair)})))


def parse_edge(written: str) -> tuple[str, str] | None:
    one, _, other = written.partition("~")
    return pair_of(one, other) if one and other else None


def _edits(selection: Selection, run: Run, text: str) -> Edits:
    by_hand = Edits(
        removed=frozenset(filter(None, state.get("removed").split(","))),
        cut=frozenset(filter(None, map(parse_edge, state.get("cut").split(",")))),
        no_edges=state.get_flag("no_edges") and has_edges(run.predictor),
    )
    choice = graph_choice.explained(selection.run.predictor.lead)
    edits = choice.edits(run.predictor.lead, text, by_hand)
    return edits if reads(run.predictor.lead, edits) else by_hand


@store.cached(8)
def _first_document(dataset: Dataset) -> int:
    """A test document of a length that shows the graph well."""
    rows = dataset.rows("test")[:50] if len(dataset.rows("test")) else np.arange(1)
    lengths = dataset.frame.text.iloc[rows].map(lambda text: len(text.encode()))
    return int(rows[(lengths - FIRST_DOCUMENT_CHARACTERS).abs().argmin()])


def _step(selection: Selection, step: int) -> None:
    """Through the documents of the same split, so that a walk through test stays held out."""
    dataset, row = selection.dataset, state.get_number("doc")
    if row is None or row >= len(dataset.frame):
        state.open_document(_first_document(dataset))
        return
    rows = dataset.rows(dataset.frame.split.iloc[row])
    state.open_document(int(rows[(np.searchsorted(rows, row) + step) % len(rows)]))


def _browse(dataset: Dataset) -> None:
    with widgets.row():
        words = st.text_input(
            tr("Search"), placeholder=tr("Search the texts"), label_visibility="collapsed"
        )
        label = st.selectbox(
            tr("Label"),
            list(dataset.label_counts()),
            None,
            placeholder=tr("Any label"),
            label_visibility="collapsed",
            width=220,
        )
        row = widgets.number(
            tr("Number"), None, 1, placeholder=tr("Number"), label_visibility="collapsed", width=160
        )
    if row is not None and row not in dataset.frame.index:
        plain.notice(
            tr("The documents are numbered from 0 to {last}.", last=len(dataset.frame) - 1),
            "warning",
        )
        return
    frame = tables.containing(dataset.frame, words)
    frame = frame if label is None else frame[frame.label == label]
    tables.documents(
        frame if row is None else dataset.frame.loc[[row]],
        "browse",
        label=tr("Label"),
        split=tr("Split"),
    )
