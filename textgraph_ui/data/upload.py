"""Uploading a dataset: its columns, and a preview of exactly what will be stored."""

from collections.abc import Sequence
from dataclasses import replace

import streamlit as st

from textgraph_core.data.assembling import assemble
from textgraph_core.data.columns import Columns, choose_columns
from textgraph_core.data.dataset import Dataset
from textgraph_core.data.labels import SEVERAL_LABELS, SeveralLabelsError
from textgraph_core.data.loading import dataset_name
from textgraph_core.data.table import ReadOptions
from textgraph_core.errors import AmbiguousError, TextGraphError
from textgraph_core.runs.workspace import Workspace
from textgraph_core.translation import Phrase, sentences, tr, translated
from textgraph_core.translation.terms import term
from textgraph_ui import actions, plain, state, store, tables, widgets
from textgraph_ui.actions import Done
from textgraph_ui.data import overview
from textgraph_ui.data.reading import FORMATS, Read, read_upload

PREVIEW_ROWS = 100


def show() -> None:
    main, extra = st.columns([2, 1])
    file = main.file_uploader(tr("Labelled texts: {formats}", formats=FORMATS), key="upload")
    test = extra.file_uploader(tr("A separate test file, if you have one"), key="test_upload")
    if file is None:
        plain.notice(
            tr(
                "The file stays on this computer. You will see how it was read before anything is "
                "stored."
            )
        )
        return
    read = read_upload(file, test)
    if read is None:
        return
    proposed, doubt, offered = _proposal(read.key, read)
    bar = widgets.row(vertical_alignment="bottom")
    with bar:
        options = _column_choices(read, proposed, offered)
        name = (
            st.text_input(tr("Name"), dataset_name(file.name), key=f"name {file.file_id}").strip()
            or file.name
        )
    if not options.text_columns or (doubt and not options.label_column):
        plain.notice(sentences(doubt, tr("Choose above.")), "warning")
        tables.preview(read.table.cells, PREVIEW_ROWS, 300)
        return

    dataset = _dataset(f"{read.key} {options} {name}", read, options, name)
    if isinstance(dataset, SeveralLabelsError):
        plain.notice(dataset.message, "warning")
        if (chosen := _several_labels(read, options, dataset.labels)) is None:
            return
        dataset = _dataset(f"{read.key} {chosen} {name}", read, chosen, name)
    if isinstance(dataset, TextGraphError):
        plain.notice(dataset.message, "error")
        return
    if bar.button(tr("Add this dataset"), type="primary", key=f"add {read.key}"):
        actions.submit(lambda: _add(dataset))
    _preview(dataset)


def _several_labels(read: Read, options: ReadOptions, labels: list[str]) -> ReadOptions | None:
    one = "one against the rest"
    policies = {name: term(name) for name in SEVERAL_LABELS} | {one: tr("one against the rest")}
    with widgets.row():
        policy = st.selectbox(
            tr("Rows with several labels"),
            list(policies),
            None,
            widgets.captions(policies),
            placeholder=tr("Choose one"),
            key=widgets.reworded(f"several {read.key}"),
            width=260,
        )
        if policy != one:
            return replace(options, several_labels=policy) if policy else None
        label = st.selectbox(
            tr("That label"),
            labels,
            None,
            placeholder=tr("Choose one"),
            key=f"against {read.key}",
            width=260,
        )
    return replace(options, against_rest=label) if label else None


def _add(dataset: Dataset) -> Done:
    def open_it() -> None:
        state.open_dataset(dataset.info.id)
        state.put(data="dataset")

    Workspace().add_dataset(dataset)
    return Done(tr("Added {name}.", name=dataset.info.name), open_it)


def _column_choices(read: Read, proposed: Columns, offered: list[str]) -> ReadOptions:
    names, none = list(read.table.cells.columns), tr("(none)")

    def optional(label: str, value: str | None, first: Sequence[str] = ()) -> str:
        choices = list(dict.fromkeys(["", *first, value or "", *names]))
        return st.selectbox(
            translated(label),
            choices,
            choices.index(value or ""),
            format_func=lambda name: name or none,
            key=widgets.reworded(f"{label} {read.key}"),
        )

    text = widgets.several(
        tr("Text columns"),
        {name: name for name in names},
        default=proposed.text,
        key=f"text {read.key}",
    )
    label, split = (
        optional(Phrase("Label column"), proposed.label, offered),
        optional(Phrase("Split column"), proposed.split),
    )
    return replace(read.options, text_columns=tuple(text), label_column=label, split_column=split)


def _preview(dataset: Dataset) -> None:
    plain.text(overview.summary(dataset))
    if not dataset.label_counts():
        plain.notice(
            tr(
                "No row has a label, so nothing can be trained on this. Apply labels such a file "
                "with a run."
            ),
            "warning",
        )
    if notes := dataset.info.notes[1:]:  # the first says what was found, which stands above
        (plain.caption if dataset.label_counts() else plain.notice)(sentences(*notes))
    rows, labels, lengths = st.columns([2, 1, 1])
    with rows:
        shown = tables.with_shown_splits(dataset.frame[["label", "split", "text"]])
        titles = {"label": tr("Label"), "split": tr("Split"), "text": tr("Text")}
        tables.preview(shown.rename(columns=titles), PREVIEW_ROWS, 280)
    with labels:
        overview.label_chart(dataset, 280)
    with lengths:
        overview.length_chart(dataset, 280)
    if len(dataset.skipped):
        overview.skipped_rows(dataset, 200)


@store.cached(2)
def _proposal(key: str, _read: Read) -> tuple[Columns, str, list[str]]:
    """The proposed columns, as far as they are clear; what is not; and the labels to offer."""
    try:
        return choose_columns(_read.table.cells, _read.options), "", []
    except AmbiguousError as error:
        if error.option == "label_column":
            return (
                choose_columns(_read.table.cells, _read.options, labelled=False),
                error.message,
                error.choices,
            )
        return Columns([], None, None), error.message, []


@store.cached(3, Phrase("Preparing the preview…"))
def _dataset(key: str, _read: Read, _options: ReadOptions, _name: str) -> Dataset | TextGraphError:
    try:
        return assemble(_read.table, _name, _options)
    except TextGraphError as error:
        return error
