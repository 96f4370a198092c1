"""Documents that repeat another, and which of them should go."""

import pandas as pd

from textgraph_core.data.dataset import Dataset
from textgraph_core.data.splits import copy_keys

# The copy to keep. Dropping a test document would make the scores of two versions incomparable.
_KEPT_FIRST = {"test": 0, "validation": 1, "train": 2}


def duplicates(dataset: Dataset) -> pd.DataFrame:
    """Each copy but the one to keep, which is `twin`, with `twin_label` and `twin_split`.

    `is_spare` says that it can go without a person's look: it has the twin's label, or it leaks a
    held-out text into another split.
    """
    frame = dataset.frame[dataset.frame.label != ""]
    frame = frame.assign(key=copy_keys(frame.text), row=frame.index)
    frame = frame[frame.key.duplicated(keep=False)]
    frame = frame.sort_values("split", key=lambda s: s.map(_KEPT_FIRST), kind="stable")
    first = frame.groupby("key")[["row", "label", "split"]].transform("first")
    frame = frame.assign(twin=first.row, twin_label=first.label, twin_split=first.split)
    frame = frame[frame.row != frame.twin].sort_values(["twin", "row"])
    return frame.assign(
        is_spare=(frame.label == frame.twin_label) | (frame.split != frame.twin_split)
    )
