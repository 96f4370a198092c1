"""Reading an uploaded file, with what was found on view and open to correction."""

from dataclasses import dataclass
from typing import Any

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from textgraph_core.data.formats.delimited import DELIMITERS
from textgraph_core.data.reading import read_with_test
from textgraph_core.data.table import ReadOptions, Table, Upload
from textgraph_core.errors import AmbiguousError, TextGraphError
from textgraph_core.translation import Phrase, tr, translated
from textgraph_core.translation.terms import capitalised, setting_words
from textgraph_ui import plain, store, widgets

FORMATS = Phrase("CSV, TSV, Excel, ODS, JSON, Parquet, lines of text, or a zip of files or folders")
ENCODINGS = [
    "utf-8",
    "utf-16",
    "gb18030",
    "big5",
    "shift_jis",
    "euc-kr",
    "windows-1252",
    "windows-1251",
    "windows-1256",
]


@dataclass(frozen=True)
class Read:
    key: str  # changes with the files and with how they are read
    table: Table
    options: ReadOptions


def read_upload(file: UploadedFile, test: UploadedFile | None = None) -> Read | None:
    """None while the file cannot be read; the reason, and the overrides, are then on screen."""
    files = f"{file.file_id} {test.file_id if test else ''}"
    with widgets.row():
        found, overrides = st.container(), st.popover(tr("Change how it is read"))
    answers: dict[str, Any] = st.session_state.setdefault(f"answers {files}", {})

    def answer(option: str, suffix: str = "") -> dict[str, Any]:
        """A widget for one of ReadOptions. Its answer outlasts it, as a question soon goes."""

        def changed(value: Any) -> None:
            answers[option] = int(value) if option == "header_row" and value else value

        value = None if suffix else answers.get(option)
        return {"width": 300, **widgets.controlled(f"{option} {files} {suffix}", value, changed)}

    marks = {mark: translated(name) for mark, name in DELIMITERS.items()} | {
        " ": tr("space"),
        "": tr("none"),
    }
    as_found: dict[str, Any] = {"index": None, "placeholder": tr("As found")}
    with overrides:
        st.selectbox(
            tr("Encoding"), ENCODINGS, accept_new_options=True, **as_found, **answer("encoding")
        )
        st.selectbox(
            tr("Delimiter"),
            [*DELIMITERS, " ", ""],
            format_func=lambda mark: marks.get(mark, mark),
            accept_new_options=True,
            **as_found,
            **answer("delimiter"),
        )
        widgets.number(
            tr("The row that names the columns; 0 for none"),
            None,
            1,
            placeholder=tr("As found"),
            **answer("header_row"),
        )
        st.button(tr("Read it as found"), on_click=answers.clear, disabled=not answers)
    options = ReadOptions(**answers)
    key = f"{files} {options}"
    table = _table(key, file, test, options)
    if isinstance(table, AmbiguousError):
        plain.notice(table.message, "warning")
        label = translated(capitalised(setting_words(table.option)))
        st.selectbox(
            label,
            table.choices,
            None,
            placeholder=tr("Choose one"),
            **answer(table.option, "asked"),
        )
        return None
    if isinstance(table, TextGraphError):
        plain.notice(table.message, "error")
        return None
    if len(table.sheets) > 1:
        overrides.selectbox(tr("Sheet"), table.sheets, **as_found, **answer("sheet"))
    with found:
        plain.caption(table.describe())
    return Read(key, table, options)


@store.cached(2, Phrase("Reading the file…"))
def _table(
    key: str, _file: UploadedFile, _test: UploadedFile | None, _options: ReadOptions
) -> Table | TextGraphError:
    try:
        return read_with_test(
            Upload(_file.name, _file.getvalue()),
            Upload(_test.name, _test.getvalue()) if _test else None,
            _options,
        )
    except TextGraphError as error:
        return error
