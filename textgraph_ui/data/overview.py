"""A dataset: its documents, labels, lengths and problems, and edits to its labels."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from textgraph_core.arrays import Ints
from textgraph_core.data.dataset import SPLITS, Dataset
from textgraph_core.data.health import Finding, findings
from textgraph_core.data.places import shown_place
from textgraph_core.figures import counted, shortened
from textgraph_core.pictures.colours import ACCENT, label_colours
from textgraph_core.text.tokens import written_forms
from textgraph_core.translation import Phrase, clauses, joined, sentences, tr, translated
from textgraph_core.translation.stored import stored
from textgraph_core.translation.terms import term
from textgraph_ui import charts, plain, saving, state, store, tables, widgets
from textgraph_ui.data import changes
from textgraph_ui.selection import Selection

CHART_LABELS = 10
LENGTH_SAMPLE = 1000
SKIPPED = Phrase("Skipped rows")


def show(selection: Selection) -> None:
    dataset = selection.dataset
    with widgets.row():
        plain.text(summary(dataset))
        changes.show(selection)
    if details := sentences(dataset.info.credit, *dataset.info.notes):
        plain.caption(details)
    left, right = st.columns([1, 1.7], gap="medium")
    with left:
        if label := label_chart(dataset, 300, clickable=True):
            state.put(finding=None, label=label)
        length_chart(dataset, 200)
    with right:
        _documents(dataset)


def summary(dataset: Dataset) -> str:
    counts = dataset.frame.split.value_counts()
    splits = (
        tr("{count:,} {split}", count=counts[split], split=term(split))
        for split in SPLITS
        if split in counts
    )
    parts = [
        tr(
            "{documents} ({splits})",
            documents=counted(len(dataset.frame), "document"),
            splits=clauses(*splits),
        ),
        counted(len(dataset.label_counts()), "label"),
        tr("{rows} skipped", rows=counted(len(dataset.skipped), "row"))
        * bool(len(dataset.skipped)),
    ]
    return joined(parts, " · ")


def colours_of(dataset: Dataset) -> Mapping[str, str]:
    return label_colours(sorted(dataset.frame.label[dataset.frame.split == "train"].unique()))


def label_chart(dataset: Dataset, height: int, clickable: bool = False) -> str | None:
    """Returns a label that has just been clicked."""
    counts = dataset.frame.label[dataset.frame.label != ""].value_counts()
    if counts.empty:
        return None
    shown = counts.head(min(CHART_LABELS, height // 30))
    title = (
        tr("Documents")
        if len(shown) == len(counts)
        else tr("The largest {count} of {total}", count=len(shown), total=len(counts))
    )
    point = charts.click_on("label_counts")
    charts.show(
        charts.label_bars(shown, colours_of(dataset), title),
        min(height, 90 + 34 * len(shown)),
        "label_counts",
        tr("Documents by label"),
        clickable=clickable,
    )
    return str(shown.index[point["y"]]) if point else None


def length_chart(dataset: Dataset, height: int) -> None:
    lengths = _lengths(dataset)
    longest = max(int(np.quantile(lengths, 0.98)), 1)
    step = -(-longest // 30)
    counts, edges = np.histogram(
        lengths.clip(max=longest), bins=np.arange(-0.5, longest + step, step)
    )
    bars = go.Bar(
        x=(edges[:-1] + edges[1:]) / 2,
        y=counts / len(lengths),
        marker_color=ACCENT,
        hoverinfo="skip",
    )
    title = tr("Words in a document (median {median:.0f})", median=np.median(lengths))
    remarks = [
        tr("{count:,} of {total:,} documents", count=len(lengths), total=len(dataset.frame))
        * (len(lengths) < len(dataset.frame)),
        tr("the last bar goes up to {longest:,}", longest=lengths.max())
        * int(lengths.max() > longest),
    ]
    if any(remarks):
        title += f"<br><sup>{'; '.join(filter(None, remarks))}</sup>"
    charts.show(
        go.Figure(
            bars, {"xaxis": {"title": title}, "yaxis": {"tickformat": ".0%"}, "bargap": 0.05}
        ),
        height,
        "lengths",
        tr("The lengths of the documents"),
    )


def skipped_rows(dataset: Dataset, height: int) -> None:
    reasons = dataset.skipped.reason.value_counts()
    named = {reason: translated(stored(str(reason))) for reason in reasons.index}
    plain.caption(
        "; ".join(
            tr("{title}: {text}", title=named[reason], text=f"{count:,}")
            for reason, count in reasons.items()
        )
    )
    rows = dataset.skipped
    shown = pd.DataFrame(
        {
            tr("Where"): rows["where"].map(lambda place: translated(shown_place(place))),
            tr("Reason"): rows.reason.map(named),
            tr("Content"): rows.content.map(shortened),
        }
    )
    st.dataframe(shown, hide_index=True, height=tables.fitted(shown, height))
    saving.table_file(dataset.skipped, "skipped_rows")


@store.cached(4)
def findings_of(dataset: Dataset) -> list[Finding]:
    return findings(dataset)


@store.cached(4)
def _lengths(dataset: Dataset) -> Ints:
    texts = dataset.frame.text
    return np.array(
        [
            len(written_forms(text))
            for text in texts.sample(min(LENGTH_SAMPLE, len(texts)), random_state=0)
        ]
    )


def _documents(dataset: Dataset) -> None:
    found = {finding.title: finding for finding in findings_of(dataset)}
    captions = {
        title: f"{translated(title)} ({len(finding.rows):,})" for title, finding in found.items()
    }
    if len(dataset.skipped):
        captions[SKIPPED] = f"{translated(SKIPPED)} ({len(dataset.skipped):,})"
    chosen = state.get("finding") if state.get("finding") in captions else None
    if captions:
        st.pills(
            tr("Worth a look before training"),
            list(captions),
            format_func=captions.__getitem__,
            wrap=True,
            **widgets.bound("finding", chosen),
        )
    elif dataset.label_counts():
        plain.caption(
            tr("No duplicates, conflicting or rare labels, or test texts in training were found.")
        )
    if chosen == SKIPPED:
        skipped_rows(dataset, 380)
        return
    frame = dataset.frame
    if chosen:
        with widgets.row(wrap=False):
            plain.caption(found[chosen].detail)
            if found[chosen].is_about_copies:
                st.button(tr("Remove or review"), on_click=lambda: state.put(data="duplicates"))
        frame = frame.loc[found[chosen].rows]
    else:
        counts = dataset.label_counts()
        with widgets.row():
            words = state.get("find")
            st.text_input(
                tr("Search"),
                placeholder=tr("Search the texts"),
                label_visibility="collapsed",
                **widgets.bound("find", words),
            )
            options = {"": tr("Any label")} | {
                name: f"{name} ({count:,})" for name, count in counts.items()
            }
            label = widgets.select(
                tr("Label"), "label", options, label_visibility="collapsed", width=240
            )
        frame = tables.containing(frame[frame.label == label] if label else frame, words)
    tables.documents(frame, "documents", 380, label=tr("Label"), split=tr("Split"))
