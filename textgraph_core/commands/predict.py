"""`textgraph predict`"""

import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import nullcontext
from itertools import chain
from pathlib import Path

import pandas as pd
from tqdm import tqdm

from textgraph_core.analysis.labelling import (
    DEFAULT_THRESHOLD,
    check_threshold,
    labelled_file,
    new_columns,
    predict_texts,
    table_texts,
)
from textgraph_core.arrays import Floats
from textgraph_core.commands.shared import Result, download_bar, output_path, reading_options
from textgraph_core.data.formats.typed_cells import frame_table
from textgraph_core.data.loading import stored_dataset
from textgraph_core.data.reading import read_table
from textgraph_core.data.table import ReadOptions, Table
from textgraph_core.errors import TextGraphError
from textgraph_core.models.classifier import UNCALIBRATED
from textgraph_core.runs.workspace import Workspace
from textgraph_core.storage import replacing

NO_TEXT = "The row has no text, so it gets no label."
UNREADABLE = "The model knows none of this text's words."


def run(arguments: Namespace) -> Result:
    if (arguments.text is None) == (arguments.data is None):
        raise TextGraphError("Give either DATA or --text.")
    output = output_path(arguments)
    threshold = DEFAULT_THRESHOLD if arguments.threshold is None else arguments.threshold
    check_threshold(threshold)
    predictor = Workspace().open_run(arguments.run).predictor
    table, texts = _read(arguments)
    if not predictor.calibrated:
        print(UNCALIBRATED, file=sys.stderr)

    kept: list[Floats] = []
    # The output is opened first, so that a folder which cannot be written to is known at once.
    with (
        replacing(output) if output else nullcontext() as scratch,
        tqdm(total=len(texts), desc="Predicting", leave=False, delay=0.5) as bar,
    ):

        def each_part(probabilities: Floats) -> None:
            bar.update(len(probabilities))
            if arguments.json:
                kept.append(probabilities)

        predictions = predict_texts(predictor, texts, each_part)
        if output and scratch:
            added = new_columns(predictions, threshold)
            scratch.write_bytes(labelled_file(table, added, output.suffix.lower()))
    said = f"Wrote {len(predictions):,} rows to {output}." if output else _lines(predictions)
    return _records(predictions, predictor.labels, kept), said


def _lines(predictions: pd.DataFrame) -> str:
    columns = predictions[["predicted", "confidence", "readable", "has_text"]]
    return "\n".join(
        "\t".join(
            [label, f"{confidence:.3f}", *[UNREADABLE] * (not readable)]
            if has_text
            else ["", "", NO_TEXT]
        )
        for label, confidence, readable, has_text in columns.itertuples(index=False)
    )


def _records(
    predictions: pd.DataFrame, labels: list[str], parts: list[Floats]
) -> Iterator[dict[str, object]]:
    """One at a time, as they are printed."""
    for row, probabilities in zip(predictions.itertuples(), chain(*parts), strict=True):
        if not row.has_text:
            yield {"label": None, "probabilities": {}, "remark": NO_TEXT}
            continue
        yield {
            "label": row.predicted,
            "probabilities": dict(zip(labels, probabilities.tolist(), strict=True)),
            "calibrated": row.calibrated,
            **({} if row.readable else {"remark": UNREADABLE}),
        }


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
