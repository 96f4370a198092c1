"""Cells that have types, as text; and Parquet, which is nothing but such cells."""

import io
import json
from typing import Any

import numpy as np
import pandas as pd

from textgraph_core.data import limits
from textgraph_core.data.formats.decoding import unix_lines
from textgraph_core.data.table import LABEL_SEPARATOR, Table
from textgraph_core.errors import TextGraphError
from textgraph_core.translation import Phrase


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
        limits.check(file.metadata.num_rows, limits.ROWS, name, Phrase("rows"))
        limits.check_unpacked(sum(group.total_byte_size for group in groups), name)
        table = frame_table(file.read().to_pandas(ignore_metadata=True, integer_object_nulls=True))
        table.label_names = _class_labels(file.schema_arrow.metadata or {})
        return table
    except (ArrowException, OSError) as error:
        raise TextGraphError("{name} is not a readable Parquet file.", name=name) from error


def _class_labels(metadata: dict[bytes, bytes]) -> dict[str, list[str]]:
    """Hugging Face stores labels as numbers, and their names in the file's metadata."""
    features = json.loads(metadata.get(b"huggingface", "{}")).get("info", {}).get("features", {})
    single = {name: f.get("feature", f) for name, f in features.items() if isinstance(f, dict)}
    return {name: f["names"] for name, f in single.items() if "names" in f}
