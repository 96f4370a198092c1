"""Labelled texts with a fixed split."""

import hashlib
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from textgraph_core.arrays import Ints
from textgraph_core.data.records import FORMAT, DatasetInfo, DatasetReference
from textgraph_core.errors import DamagedError, TextGraphError
from textgraph_core.storage import read_record, replacing, write_record

SPLITS = ("train", "validation", "test", "unlabelled")
SKIPPED_COLUMNS = ["where", "reason", "content"]


@dataclass(frozen=True, eq=False)
class Dataset:
    info: DatasetInfo
    # Columns text, label ("" if none), split, and original: the label before any correction.
    frame: pd.DataFrame
    skipped: pd.DataFrame  # SKIPPED_COLUMNS: the rows of the source that are not in `frame`

    @staticmethod
    def create(
        name: str, frame: pd.DataFrame, skipped: pd.DataFrame | None = None, **details: Any
    ) -> "Dataset":
        """`details` are fields of DatasetInfo. The default `id` follows from name and contents."""
        if "original" not in frame:
            frame = frame.assign(original=frame.label)
        frame = frame[["text", "label", "split", "original"]].astype(str).reset_index(drop=True)
        texts = frame.text.map(lambda text: _digest([text]))
        test = frame.split == "test"
        whole = _digest([*texts, *frame.label, *frame.split])
        slug = "-".join(re.findall("[a-z0-9]+", name.lower()))[:40].strip("-") or "data"
        info = DatasetInfo(
            **{"id": f"{slug}-{whole[:8]}", **details},
            name=name,
            documents=len(frame),
            hash=whole,
            split_hash=_digest([*texts, *frame.split]),
            test_hash=_digest(sorted(texts[test] + frame.label[test])),
        )
        if skipped is None:
            skipped = pd.DataFrame(columns=SKIPPED_COLUMNS)
        return Dataset(info, frame, skipped.astype(str).reset_index(drop=True))

    @property
    def reference(self) -> DatasetReference:
        return DatasetReference.model_validate(self.info.model_dump())

    def rows(self, split: str) -> Ints:
        return np.flatnonzero(self.frame.split == split)

    def label_counts(self) -> dict[str, int]:
        counts = self.frame.label[self.frame.label != ""].value_counts().sort_index()
        return {str(label): int(count) for label, count in counts.items()}

    def trainable_labels(self) -> list[str]:
        """The labels of the training split, or the reason why nothing can be trained."""
        counts = self.label_counts()
        labels = sorted(self.frame.label.iloc[self.rows("train")].unique())
        if not counts:
            raise TextGraphError("No document has a label, so there is nothing to learn from.")
        if not labels:
            raise TextGraphError("The training split is empty. Check the split column.")
        if len(labels) == 1:
            raise TextGraphError(
                f"Every training document has the label {labels[0]!r}. Training needs two "
                "labels or more."
            )
        if max(counts.values()) == 1 and len(counts) > 2:
            raise TextGraphError("Every document has a different label. Check the label column.")
        return labels

    def save(self, folder: Path) -> None:
        with replacing(folder) as scratch:
            scratch.mkdir()
            for name, table in (("documents", self.frame), ("skipped", self.skipped)):
                table.to_parquet(
                    scratch / f"{name}.parquet", compression="zstd", write_page_checksum=True
                )
            write_record(scratch / "dataset.json", self.info)

    @staticmethod
    def load(folder: Path) -> "Dataset":
        info = read_dataset_info(folder)
        try:
            frame, skipped = (
                pd.read_parquet(folder / f"{name}.parquet", page_checksum_verification=True)
                for name in ("documents", "skipped")
            )
        except (OSError, ValueError) as error:
            raise DamagedError("dataset", folder.name, "its documents cannot be read") from error
        return Dataset(info, frame, skipped)


def read_dataset_info(folder: Path) -> DatasetInfo:
    return read_record(folder, "dataset", DatasetInfo, FORMAT)


def _digest(parts: list[str]) -> str:
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()[:16]
