"""Tables of documents, each of which opens its graph."""

from collections.abc import Mapping
from typing import Any, Literal

import pandas as pd
import streamlit as st

from textgraph_core.figures import counted, shortened
from textgraph_core.translation import sentences, tr, translated
from textgraph_core.translation.terms import term
from textgraph_ui import saving, state

MAX_ROWS = 1000
ROW_PIXELS, LABEL_PIXELS = 33, 84
# A row is as high as its text needs on a projector. Streamlit wraps from three lines on.
LINE_PIXELS, LINE_CHARACTERS, LINES = 21, 46, (3, 5)


def share_column(label: str) -> Any:
    return st.column_config.NumberColumn(label, format="%.1f%%", width="small")


def fitted(table: pd.DataFrame, most: int, row: int | None = None) -> int | Literal["content"]:
    return "content" if ROW_PIXELS + (row or ROW_PIXELS) * len(table) <= most else most


def clicked_row(table: pd.DataFrame, key: str, height: int = 400, **layout: Any) -> Any:
    """Show `table`. Returns the index of a row in which a cell has just been clicked, or None."""
    cell = clicked_cell(table, key, height, **layout)
    return cell[0] if cell else None


def clicked_cell(
    table: pd.DataFrame, key: str, height: int, **layout: Any
) -> tuple[Any, str] | None:
    # A click is on the rows as they were drawn, and a new run may have joined them since.
    drawn = st.session_state.get(f"{key}_drawn", table.index)
    st.session_state[f"{key}_drawn"] = table.index
    turn = st.session_state.setdefault(f"{key}_turn", 0)
    event = st.dataframe(
        table,
        key=f"{key}_{turn}",
        on_select="rerun",
        selection_mode="single-cell",
        hide_index=True,
        height=fitted(table, height, layout.get("row_height")),
        **layout,
    )
    if not event.selection.cells:
        return None
    st.session_state[f"{key}_turn"] += 1  # a new key forgets the click, so that it acts once
    row, column = event.selection.cells[0]
    return drawn[row], column


def documents(
    table: pd.DataFrame,
    key: str,
    height: int = 400,
    opens: Mapping[str, str | None] | None = None,
    **columns: Any,
) -> None:
    """`table` is indexed by the dataset's rows. `columns` are shown before its text.

    `opens` is what else a click selects on the Document graph page.
    """
    shown = table.head(MAX_ROWS)[[*columns, "text"]]
    shown = with_shown_splits(shown.assign(text=shown.text.map(_within_a_row)))
    lines = -(-max(map(_columns_of, shown.text), default=0) // LINE_CHARACTERS)
    # Only unpinned columns grow, so the text gets all the room that the others leave.
    config = {
        name: st.column_config.TextColumn(title, width=LABEL_PIXELS, pinned=True)
        if isinstance(title, str)
        else {**title, "width": title.get("width") or 62, "pinned": True}
        for name, title in columns.items()
    }
    row = clicked_row(
        shown,
        key,
        column_config={**config, "text": st.column_config.TextColumn(tr("Text"), width=200)},
        height=height,
        row_height=max(lines, LINES[0]) * LINE_PIXELS + 8 if lines > 1 else None,
    )
    caption = sentences(
        part_shown(len(table), counted(len(table), "document")), tr("Click one to open its graph.")
    )
    saving.table_file(_for_saving(table, list(columns)), key, caption)
    if row is not None:
        state.open_document(int(row))
        state.go("document", **(opens or {"pane": None}))


def predictions(table: pd.DataFrame, key: str, height: int = 400, **more: Any) -> None:
    """Rows of `held_out_predictions`."""
    sure = st.column_config.NumberColumn(tr("Sure"), format="%.0f%%")
    documents(
        table.assign(percent_sure=100 * table.confidence),
        key,
        height,
        label=tr("Label"),
        predicted=tr("Predicted"),
        percent_sure=sure,
        **more,
    )


def preview(table: pd.DataFrame, rows: int, height: int, **layout: Any) -> None:
    """The first `rows` of `table`, with long texts shortened."""
    shown = table.head(rows).map(lambda c: shortened(c) if isinstance(c, str) else c)
    st.dataframe(shown, hide_index=True, height=fitted(shown, height), **layout)
    part = tr("The first {count:,} of {total:,} rows.", count=rows, total=len(table)) * (
        len(table) > rows
    )
    saving.table_file(table, "rows", part)


def part_shown(rows: int, whole: str) -> str:
    """`whole` counts the `rows`, as in "2,000 documents"."""
    if rows > MAX_ROWS:
        return tr("The first {count:,} of {whole}.", count=MAX_ROWS, whole=whole)
    return tr("{sentence}.", sentence=whole)


def with_shown_splits(table: pd.DataFrame) -> pd.DataFrame:
    if "split" not in table:
        return table
    return table.assign(
        split=table.split.map({name: translated(term(name)) for name in table.split.unique()})
    )


def containing(table: pd.DataFrame, words: str) -> pd.DataFrame:
    return (
        table[table.text.str.contains(words.strip(), case=False, regex=False)]
        if words.strip()
        else table
    )


def _for_saving(table: pd.DataFrame, columns: list[str]) -> pd.DataFrame:
    """With whole texts, and with the warning of `marked_uncalibrated` if `table` has it."""
    names = [*columns, "text", *table.columns.intersection(["confidence_is_calibrated"])]
    return table[names].reset_index(names="document")


def _columns_of(text: str) -> int:
    """About how many Latin letters wide it is. A Chinese character takes three bytes, and two."""
    return (len(text) + len(text.encode())) // 2


def _within_a_row(text: str) -> str:
    room = LINES[1] * LINE_CHARACTERS - 20
    start = " ".join(text[: 2 * room].split())
    if len(text) <= 2 * room and _columns_of(start) <= room + 20:
        return start
    kept = room * len(start) // max(_columns_of(start), room)
    return tr("{start}… (+{count:,} characters)", start=start[:kept], count=len(text) - kept)
