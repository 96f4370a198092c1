"""Edits. Each makes a new version of a dataset, in which every document keeps its split."""

import re
from collections.abc import Collection, Mapping

import pandas as pd

from textgraph_core.data.dataset import Dataset
from textgraph_core.data.splits import copy_keys
from textgraph_core.errors import TextGraphError


def correct_labels(dataset: Dataset, corrections: Mapping[int, str]) -> Dataset:
    """`corrections` gives new labels by row. The original labels are kept beside them."""
    frame = dataset.frame.copy()
    changed = {row: label for row, label in corrections.items() if frame.label[row] != label}
    if not changed:
        raise TextGraphError("No label was changed.")
    if "" in changed.values() or (frame.label[list(changed)] == "").any():
        raise TextGraphError("A correction replaces one label by another. Neither can be empty.")
    frame.loc[list(changed), "label"] = list(changed.values())
    return _next_version(dataset, frame, f"Labels corrected: {len(changed):,}.")


def merge_labels(dataset: Dataset, labels: Collection[str], into: str) -> Dataset:
    into = into.strip()
    if not into or not labels or set(labels) == {into}:
        raise TextGraphError("Choose the labels to merge, and give the merged label a name.")
    renamed = dict.fromkeys(labels, into)
    frame = dataset.frame.replace({"label": renamed, "original": renamed})
    return _next_version(dataset, frame, f"Merged into {into}: {', '.join(labels)}.")


def exclude_labels(dataset: Dataset, labels: Collection[str]) -> Dataset:
    out = dataset.frame.label.isin(list(labels))
    if not out.any() or out.all():
        raise TextGraphError("Choose some of the labels to exclude, but not all of them.")
    rows = dataset.frame[out]
    skipped = pd.DataFrame(
        {
            "where": [f"document {row} of version {dataset.info.version}" for row in rows.index],
            "reason": "its label was excluded",
            "content": rows.label + " | " + rows.text,
        }
    )
    return _next_version(dataset, dataset.frame[~out], f"Excluded: {', '.join(labels)}.", skipped)


def adopt_texts(dataset: Dataset, confirmed: Mapping[str, str]) -> Dataset:
    """Put texts into the training split, with the labels that a person confirmed for them."""
    if not confirmed:
        raise TextGraphError("Tick the predictions that you agree with first.")
    frame = dataset.frame.copy()
    labelled = frame.label != ""
    added = pd.DataFrame(
        {"text": list(confirmed), "label": list(confirmed.values()), "split": "train"}
    )
    if copy_keys(added.text).isin(copy_keys(frame.text[labelled])).any():
        raise TextGraphError("One of these texts has a label in the dataset already.")
    waiting = ~labelled & frame.text.isin(list(confirmed))
    frame.loc[waiting, "label"] = frame.loc[waiting, "original"] = frame.text[waiting].map(
        confirmed
    )
    frame.loc[waiting, "split"] = "train"
    added = added[~added.text.isin(frame.text[waiting])].assign(original=lambda rows: rows.label)
    note = f"Predicted labels confirmed and added to training: {len(confirmed):,}."
    return _next_version(dataset, pd.concat([frame, added]), note)


def _next_version(
    dataset: Dataset, frame: pd.DataFrame, note: str, skipped: pd.DataFrame | None = None
) -> Dataset:
    info = dataset.info
    return Dataset.create(
        f"{re.sub(rf' v{info.version}$', '', info.name)} v{info.version + 1}",
        frame,
        pd.concat([dataset.skipped, skipped]),
        **info.model_dump(include={"credit", "text_columns", "label_column"}),
        notes=[*info.notes, note],
        parent=info.id,
        version=info.version + 1,
    )
