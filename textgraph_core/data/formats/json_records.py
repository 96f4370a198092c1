"""JSON and JSON Lines."""

import json
import re
from typing import Any

import pandas as pd

from textgraph_core.data import column_names, limits
from textgraph_core.data.formats.grid import grid_table
from textgraph_core.data.formats.header import Row
from textgraph_core.data.formats.typed_cells import cell_text, frame_table
from textgraph_core.data.layouts.label_studio import with_plain_labels
from textgraph_core.data.splits import split_in_name
from textgraph_core.data.table import ReadOptions, Table, stack
from textgraph_core.errors import TextGraphError
from textgraph_core.translation import Phrase

_VALUE_START = re.compile(r"\S")


def read_json(text: str, name: str, options: ReadOptions) -> Table:
    """One JSON value, or one on each line, whatever the file is called."""
    values, end, decoder = [], 0, json.JSONDecoder(strict=False)
    while start := _VALUE_START.search(text, end):
        try:
            value, end = decoder.raw_decode(text, start.start())
        except json.JSONDecodeError as error:
            raise TextGraphError(
                "{name} is not valid JSON at line {line}: {reason}.",
                name=name,
                line=error.lineno,
                reason=error.msg,
            ) from None
        except RecursionError:
            raise TextGraphError("{name} is nested too deeply to be a table.", name=name) from None
        values.append(value)
        limits.check(len(values), limits.ROWS, name, Phrase("rows"))
    return _table(values[0] if len(values) == 1 else values, name, options)


def _table(value: Any, name: str, options: ReadOptions) -> Table:
    if isinstance(value, dict):
        return _object_table(value, name, options)
    if not isinstance(value, list) or not value:
        raise TextGraphError("{name} holds no records.", name=name)
    records = {f"record {number}": record for number, record in enumerate(value, start=1)}
    if all(isinstance(record, list) for record in value):
        rows = enumerate(records.items(), start=1)
        return grid_table(
            [Row(number, where, list(map(cell_text, row))) for number, (where, row) in rows],
            options,
        )
    if all(isinstance(record, str) for record in value):
        return frame_table(pd.DataFrame({"text": value}), list(records))
    objects = {
        where: _flat(with_plain_labels(record))
        for where, record in records.items()
        if isinstance(record, dict)
    }
    table = frame_table(pd.DataFrame(list(objects.values()), dtype=object), list(objects))
    table.skipped = [
        (where, Phrase("not a JSON object"), json.dumps(records[where]))
        for where in records
        if where not in objects
    ]
    return table


def _object_table(value: dict[str, Any], name: str, options: ReadOptions) -> Table:
    """One record; records under a key; columns; or texts and labels as keys and values."""
    if isinstance(value.get("text"), str):
        return _table([value], name, options)
    if {"columns", "data"} <= value.keys() and isinstance(value["data"], list):
        return _table([value["columns"], *value["data"]], name, options)
    lists = {
        key: item
        for key, item in value.items()
        if isinstance(item, list) and item and isinstance(item[0], dict | list)
    }
    splits = {key: split for key in lists if (split := split_in_name(key))}
    if len(lists) > 1 and len(splits) < len(lists):
        raise TextGraphError(
            "{name} holds several lists of records ({names}). Save one per file.",
            name=name,
            names=", ".join(lists),
        )
    if lists:
        return stack(
            {key: _table(records, name, options) for key, records in lists.items()}, splits
        )

    named = any(column_names.is_one_of(key, column_names.KNOWN) for key in value)
    if value and not named and all(isinstance(item, list) for item in value.values()):
        return _table(
            [{"text": text, "label": label} for label in value for text in value[label]],
            name,
            options,
        )
    if value and all(isinstance(item, dict | list) for item in value.values()):
        frame = pd.DataFrame({key: pd.Series(item, dtype=object) for key, item in value.items()})
        # Keyed by record or by column: there are more records than columns.
        return frame_table(frame if named or len(frame) >= frame.shape[1] else frame.T)
    return _table(
        [value] if named else [{"text": text, "label": value[text]} for text in value],
        name,
        options,
    )


def _flat(record: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    """Nested objects as dotted names. Unlike `json_normalize`, it leaves large integers exact."""
    flat: dict[str, Any] = {}
    for key, value in record.items():
        flat |= (
            _flat(value, f"{prefix}{key}.") if isinstance(value, dict) else {prefix + key: value}
        )
    return flat
