"""Reading an uploaded file, with what was found on view and open to correction."""

from dataclasses import dataclass
from typing import Any

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from textgraph_core.data.formats.delimited import DELIMITERS
from textgraph_core.data.reading import read_with_test
from textgraph_core.data.table import AmbiguousError, ReadOptions, Table, Upload
from textgraph_core.errors import TextGraphError
from textgraph_ui import plain, store, widgets

FORMATS = "CSV, TSV, Excel, JSON, Parquet, fastText lines, or a zip with one folder per label"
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
        found, overrides = st.container(), st.popover("Change how it is read")
    with overrides:
        as_found: dict[str, Any] = {"index": None, "placeholder": "As found", "width": 260}
        options = ReadOptions(
            encoding=st.selectbox(
                "Encoding", ENCODINGS, accept_new_options=True, key=f"encoding {files}", **as_found
            ),
            delimiter=st.selectbox(
                "Delimiter",
                [*DELIMITERS, ""],
                format_func=lambda d: DELIMITERS.get(d, "none"),
                key=f"delimiter {files}",
                **as_found,
            ),
            header=st.selectbox(
                "A row names the columns",
                [True, False],
                format_func=lambda yes: "yes" if yes else "no",
                key=f"header {files}",
                **as_found,
            ),
            sheet=st.session_state.get(f"sheet {files}"),
        )
    key = f"{files} {options}"
    table = _table(key, file, test, options)
    if isinstance(table, TextGraphError):
        plain.notice(str(table), "warning" if isinstance(table, AmbiguousError) else "error")
        if isinstance(table, AmbiguousError) or options.sheet:
            sheets = table.choices if isinstance(table, AmbiguousError) else [options.sheet]
            st.selectbox("Sheet", sheets, None, key=f"sheet {files}", width=260)
        return None
    if len(table.sheets) > 1:
        overrides.selectbox("Sheet", table.sheets, key=f"sheet {files}", **as_found)
    with found:
        plain.caption(table.describe())
    return Read(key, table, options)


@store.cached(2, "Reading the file…")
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
