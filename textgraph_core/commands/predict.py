"""`textgraph predict`"""

import sys
from argparse import Namespace
from pathlib import Path

import pandas as pd
from tqdm import tqdm

from textgraph_core.analysis.labelling import (
    DEFAULT_THRESHOLD,
    labelled_table,
    predict_texts,
    table_texts,
)
from textgraph_core.commands.shared import Result, download_bar, reading_options
from textgraph_core.data.formats.typed_cells import frame_table
from textgraph_core.data.loading import stored_dataset
from textgraph_core.data.reading import read_table
from textgraph_core.data.spreadsheets import csv_bytes, workbook_bytes
from textgraph_core.data.table import ReadOptions, Table
from textgraph_core.errors import TextGraphError
from textgraph_core.runs.workspace import Workspace
from textgraph_core.storage import replacing

TEXTS_AT_ONCE = 2000
WRITERS = {".csv": csv_bytes, ".xlsx": workbook_bytes}


def run(arguments: Namespace) -> Result:
    if (arguments.text is None) == (arguments.data is None):
        raise TextGraphError("Give either DATA or --text.")
    output = Path(arguments.output) if arguments.output else None
    if output and (output.exists() or output.suffix.lower() not in WRITERS):
        raise TextGraphError("--output must name a .xlsx or .csv file that does not exist yet.")
    predictor = Workspace().open_run(arguments.run).predictor
    table, texts = _read(arguments)
    starts = tqdm(range(0, len(texts) or 1, TEXTS_AT_ONCE), "Predicting", leave=False, delay=0.5)
    predictions = pd.concat(
        predict_texts(predictor, texts.iloc[at : at + TEXTS_AT_ONCE]) for at in starts
    )
    if output:
        threshold = DEFAULT_THRESHOLD if arguments.threshold is None else arguments.threshold
        with replacing(output) as scratch:
            scratch.write_bytes(
                WRITERS[output.suffix.lower()](labelled_table(table, predictions, threshold))
            )

    result, lines = [], []
    for row in predictions.to_dict("records"):
        probabilities = dict(zip(predictor.labels, row["probabilities"].tolist(), strict=True))
        remark = {} if row["readable"] else {"remark": "The model knows none of this text's words."}
        result.append({"label": row["predicted"], "probabilities": probabilities, **remark})
        lines.append("\t".join([row["predicted"], f"{row['confidence']:.3f}", *remark.values()]))
    return result, f"Wrote {len(result):,} rows to {output}." if output else "\n".join(lines)


def _read(arguments: Namespace) -> tuple[Table, pd.Series]:
    if arguments.text is not None:
        table = frame_table(pd.DataFrame({"text": [arguments.text]}))
        return table, table.cells.text
    with download_bar() as progress:
        stored = stored_dataset(arguments.data, progress=progress)
    if stored:
        table = frame_table(stored.frame[["text", "label", "split"]])
        return table, table.cells.text
    options = ReadOptions(**reading_options(arguments))
    table = read_table(Path(arguments.data), options)
    skipped = f" Rows that hold no data: {len(table.skipped):,}." if table.skipped else ""
    print(f"{table.describe()}.{skipped}", file=sys.stderr)
    return table, table_texts(table, options)
