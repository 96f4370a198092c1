"""A dataset as a file: the user's table with its changes marked, which reads back as the same."""

from contextlib import suppress

import pandas as pd

from textgraph_core.data import column_names as names
from textgraph_core.data.assembling import MARKED, assemble
from textgraph_core.data.dataset import DOCUMENTS, Dataset
from textgraph_core.data.giving_back import Cells, written
from textgraph_core.data.original import Original
from textgraph_core.data.reading import read_table
from textgraph_core.data.table import ReadOptions, Upload
from textgraph_core.errors import TextGraphError


def dataset_file(dataset: Dataset, suffix: str) -> bytes:
    """`suffix` is one of giving_back.SUFFIXES.

    Corrected labels go into the user's own label column. Where the file would then read otherwise,
    as with one-hot columns, the label gets a column of ours instead, and if need be the text too.
    """
    original, frame = dataset.as_table(), dataset.frame.set_index("place")
    columns, info = original.plan.columns, dataset.info
    text_column = next((name for name in info.text_columns if name in columns), next(iter(columns)))
    added = frame[~frame.index.isin(original.grid.index)]
    marks = {text_column: added.text, **_marks(dataset, original, frame)}
    attempts: list[Cells] = [
        {**marks, names.OWN_LABEL: frame.label},
        {**marks, names.OWN_LABEL: frame.label, names.OWN_TEXT: frame.text},
    ]
    label_column = "label" if original.plan.heading == DOCUMENTS else info.label_column
    if label_column in columns:
        changed = (frame.label != frame.first_label) | frame.index.isin(added.index)
        attempts.insert(0, {**marks, str(label_column): frame.label[changed]})
    for cells in attempts:
        content = written(original, cells, suffix)
        with suppress(TextGraphError):
            table = read_table(Upload(f"download{suffix}", content))
            if assemble(table, info.name, ReadOptions()).info.hash == info.hash:
                break
    return content


def _marks(dataset: Dataset, original: Original, frame: pd.DataFrame) -> Cells:
    grid, plan = original.grid, original.plan
    skipped = dataset.skipped.drop_duplicates("where", keep="last").set_index("where").reason
    above = grid.index[: grid.index.get_loc(plan.heading)] if plan.heading else grid.index[:0]
    left_out = skipped[skipped.index.isin(grid.index.difference(above)) & (skipped != "empty row")]
    relabelled = frame.first_label[frame.label != frame.first_label]
    changes = [
        relabelled.map(lambda was: f"label was {was}" if was else "labelled"),
        pd.Series("added", frame.index.difference(grid.index, sort=False)),
        f"{names.LEFT_OUT}: " + left_out[left_out != MARKED],
    ]
    change = pd.concat(changes).astype(str)
    return {
        names.OWN_SPLIT: pd.concat([frame.split, pd.Series(names.LEFT_OUT, left_out.index)]),
        names.OWN_CHANGE: change[~change.index.duplicated(keep="last")],
    }
