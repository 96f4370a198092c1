"""Formats whose cells have types: Excel, JSON, JSON Lines and Parquet."""

import io
import json
import zipfile
from typing import Any

import numpy as np
import pandas as pd

from textgraph_core.data import limits
from textgraph_core.data.formats.decoding import unix_lines
from textgraph_core.data.formats.grid import grid_table
from textgraph_core.data.splits import split_in_name
from textgraph_core.data.table import LABEL_SEPARATOR, AmbiguousError, ReadOptions, Table, stack
from textgraph_core.errors import TextGraphError


def cell_text(value: Any) -> str:
    if isinstance(value, str):
        # JSON can hold half of an emoji's surrogate pair, which no other format can.
        return unix_lines(value if value.isascii() else value.encode(errors="replace").decode())
    if isinstance(value, list | tuple | np.ndarray):
        return LABEL_SEPARATOR.join(map(cell_text, value))
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if pd.isna(value) else str(value)


def frame_table(frame: pd.DataFrame, places: list[str] | None = None) -> Table:
    places = places or [f"row {number}" for number in range(1, len(frame) + 1)]
    cells = frame.astype(object).map(cell_text).astype(str)
    return Table(cells.set_axis(places).rename(columns=lambda name: str(name).strip()))


def read_parquet(content: bytes, name: str) -> Table:
    from pyarrow import ArrowException, parquet

    try:
        file = parquet.ParquetFile(io.BytesIO(content))
        groups = map(file.metadata.row_group, range(file.num_row_groups))
        limits.check(file.metadata.num_rows, limits.ROWS, name, "rows")
        limits.check(
            sum(group.total_byte_size for group in groups),
            limits.UNPACKED_BYTES,
            f"Unpacked, {name}",
            "MB",
        )
        return frame_table(file.read().to_pandas(ignore_metadata=True, integer_object_nulls=True))
    except (ArrowException, OSError) as error:
        raise TextGraphError(f"{name} is not a readable Parquet file.") from error


def read_workbook(content: bytes, name: str, options: ReadOptions) -> Table:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        if zipfile.is_zipfile(io.BytesIO(content)):
            unpacked = sum(
                part.file_size for part in zipfile.ZipFile(io.BytesIO(content)).infolist()
            )
            limits.check(unpacked, limits.UNPACKED_BYTES, f"Unpacked, {name}", "MB")
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        grids = {sheet: book.get_sheet_by_name(sheet).to_python() for sheet in book.sheet_names}
    except (CalamineError, zipfile.BadZipFile) as error:
        raise TextGraphError(f"{name} is not a readable workbook: {error}") from error

    def table_of(sheet: str) -> Table:
        rows = [
            (f"row {number}", list(map(cell_text, row)))
            for number, row in enumerate(grids[sheet], 1)
        ]
        return grid_table(rows, options.header)

    if options.sheet is not None and options.sheet not in grids:
        raise TextGraphError(f"{name} has no sheet {options.sheet!r}. It has: {', '.join(grids)}.")
    filled = [sheet for sheet, grid in grids.items() if grid]
    # A sheet of notes has one column, or next to no rows.
    tables = [
        sheet for sheet in filled if len(grids[sheet]) > 2 and len(grids[sheet][0]) > 1
    ] or filled
    chosen = tables if options.sheet is None else [options.sheet]
    splits = {sheet: split for sheet in chosen if (split := split_in_name(sheet))}
    if len(chosen) > 1 and len(splits) < len(chosen):
        raise AmbiguousError(
            f"{name} has several sheets of data: {', '.join(chosen)}.", "sheet", chosen
        )
    if not chosen:
        raise TextGraphError(f"{name} holds no rows.")
    table = (
        stack({sheet: table_of(sheet) for sheet in chosen}, splits)
        if chosen[1:]
        else table_of(chosen[0])
    )
    table.found["sheet"] = ", ".join(chosen)
    if left_out := [sheet for sheet in filled if sheet not in chosen]:
        table.found["sheets not read"] = ", ".join(left_out)
    table.sheets = filled
    return table


def read_json(text: str, name: str) -> Table:
    """One JSON value, or one on each line, whatever the file is called."""
    values = []
    decoder, at = json.JSONDecoder(strict=False), json.decoder.WHITESPACE.match(text).end()  # type: ignore[attr-defined]
    while at < len(text):
        try:
            value, end = decoder.raw_decode(text, at)
        except json.JSONDecodeError as error:
            raise TextGraphError(
                f"{name} is not valid JSON at line {error.lineno}: {error.msg}."
            ) from None
        except RecursionError:
            raise TextGraphError(f"{name} is nested too deeply to be a table.") from None
        values.append(value)
        limits.check(len(values), limits.ROWS, name, "rows")
        at = json.decoder.WHITESPACE.match(text, end).end()  # type: ignore[attr-defined]
    return _json_table(values[0] if len(values) == 1 else values, name)


def _json_table(value: Any, name: str) -> Table:
    if isinstance(value, dict):
        return _json_object(value, name)
    if not isinstance(value, list) or not value:
        raise TextGraphError(f"{name} holds no records.")
    if all(isinstance(record, list) for record in value):
        return grid_table(
            [(f"record {n}", list(map(cell_text, row))) for n, row in enumerate(value, 1)], None
        )
    if all(isinstance(record, str) for record in value):
        value = [{"text": record} for record in value]
    records = {f"record {number}": record for number, record in enumerate(value, start=1)}
    objects = {
        where: _flat(record) for where, record in records.items() if isinstance(record, dict)
    }
    table = frame_table(pd.DataFrame(list(objects.values()), dtype=object), list(objects))
    table.skipped = [
        (w, "not a JSON object", json.dumps(r)) for w, r in records.items() if w not in objects
    ]
    return table


def _json_object(value: dict[str, Any], name: str) -> Table:
    lists = {
        key: item
        for key, item in value.items()
        if isinstance(item, list) and item and isinstance(item[0], dict | list)
    }
    splits = {key: split for key in lists if (split := split_in_name(key))}
    if len(lists) == 1:
        return _json_table(next(iter(lists.values())), name)
    if lists and len(splits) == len(lists):
        return stack({key: _json_table(records, name) for key, records in lists.items()}, splits)
    if lists:
        raise TextGraphError(
            f"{name} holds several lists of records ({', '.join(lists)}). Save one per file."
        )
    if value and all(isinstance(item, dict | list) for item in value.values()):
        frame = pd.DataFrame({key: pd.Series(item, dtype=object) for key, item in value.items()})
        # Keyed by record or by column: there are more records than columns.
        return frame_table(frame if len(frame) >= frame.shape[1] else frame.T)
    return _json_table([value], name)


def _flat(record: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    """Nested objects as dotted names. Unlike `json_normalize`, it leaves large integers exact."""
    flat: dict[str, Any] = {}
    for key, value in record.items():
        flat |= (
            _flat(value, f"{prefix}{key}.") if isinstance(value, dict) else {prefix + key: value}
        )
    return flat
