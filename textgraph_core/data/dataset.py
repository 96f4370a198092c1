"""Labelled texts with a fixed split."""

import hashlib
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from textgraph_core.arrays import Ints
from textgraph_core.data.original import Original, Plan
from textgraph_core.data.records import FORMAT, DatasetInfo, DatasetReference
from textgraph_core.errors import DamagedError, TextGraphError
from textgraph_core.storage import read_record, replacing, write_record
from textgraph_core.translation import Phrase

SPLITS = ("train", "validation", "test", "unlabelled")
COLUMNS = ["text", "label", "split", "original", "first_label", "place"]
DOCUMENTS = "the documents' heading"  # of a table that was made from the documents alone
SKIPPED_COLUMNS = ["where", "reason", "content"]


@dataclass(frozen=True, eq=False)
class Dataset:
    info: DatasetInfo
    # Columns text; label ("" if none); split; original, the label before any correction;
    # first_label, before any merging too; and place, which names the document in every version.
    frame: pd.DataFrame
    skipped: pd.DataFrame  # SKIPPED_COLUMNS: the rows of the source that are not in `frame`
    original: Original | None = None  # the user's own table

    @staticmethod
    def create(
        name: str,
        frame: pd.DataFrame,
        skipped: pd.DataFrame | None = None,
        original: Original | None = None,
        **details: Any,
    ) -> "Dataset":
        """`details` are fields of DatasetInfo. The default `id` follows from name and contents."""
        frame = _completed(frame.reset_index(drop=True))[COLUMNS].astype(str)
        texts = frame.text.map(lambda text: _digest([text]))
        test = frame.split == "test"
        whole = _digest([*texts, *frame.label, *frame.split])
        slug = "-".join(re.findall("[a-z0-9]+", name.lower()))[:40].strip("-") or "data"
        info = DatasetInfo(
            **{"id": f"{slug}-{_identity(whole, frame, original)[:8]}", **details},
            name=name,
            documents=len(frame),
            hash=whole,
            split_hash=_digest([*texts, *frame.split]),
            test_hash=_digest(sorted(texts[test] + frame.label[test])),
        )
        if skipped is None:
            skipped = pd.DataFrame(columns=SKIPPED_COLUMNS)
        return Dataset(info, frame, skipped.astype(str).reset_index(drop=True), original)

    @property
    def reference(self) -> DatasetReference:
        return DatasetReference.model_validate(self.info.model_dump())

    def as_table(self) -> Original:
        """The user's own table or, where none is stored, one of the texts and their labels."""
        if self.original and self.original.plan.heading is None:
            # In a workbook there would be no row in which to name the new columns.
            plan = self.original.plan.model_copy(update={"sheets": []})
            return Original(self.original.grid, plan)
        if self.original:
            return self.original
        rows = self.frame.set_index("place")[["text", "first_label"]].set_axis([0, 1], axis=1)
        grid = pd.concat([pd.DataFrame([["text", "label"]], [DOCUMENTS], dtype=str), rows])
        return Original(grid, Plan(heading=DOCUMENTS, columns={"text": 0, "label": 1}))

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
                "Every training document has the label {label!r}. Training needs two labels or "
                "more.",
                label=labels[0],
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
            if self.original:
                self.original.save(scratch / "original")
            write_record(scratch / "dataset.json", self.info)

    @staticmethod
    def load(folder: Path) -> "Dataset":
        info = read_dataset_info(folder)
        try:
            frame, skipped = (
                pd.read_parquet(folder / f"{name}.parquet", page_checksum_verification=True)
                for name in ("documents", "skipped")
            )
            has_original = (folder / "original").is_dir()
            original = Original.load(folder / "original") if has_original else None
        except (OSError, ValueError) as error:
            raise DamagedError(
                "dataset", folder.name, Phrase("its documents cannot be read")
            ) from error
        return Dataset(info, _completed(frame), skipped, original)


def read_dataset_info(folder: Path) -> DatasetInfo:
    return read_record(folder, "dataset", DatasetInfo, FORMAT)


def _completed(frame: pd.DataFrame) -> pd.DataFrame:
    """With each of COLUMNS. Documents that came from no file have their number as their place."""
    original = frame.get("original", frame.label)
    usual = {
        "original": original,
        "first_label": original,
        "place": frame.index.to_series().astype(str),
    }
    return frame.assign(**{name: column for name, column in usual.items() if name not in frame})


def _identity(digest: str, frame: pd.DataFrame, original: Original | None) -> str:
    """The same documents with other columns beside them are another dataset to give back."""
    if original is None:
        return digest
    grid, workbook = original.grid, original.workbook
    has_more = grid.shape[1] > 2 + ("split" in original.plan.columns) or len(grid) > len(frame) + 1
    if workbook:
        return _digest([digest, hashlib.sha256(workbook).hexdigest()])
    return _digest([digest, *grid.to_numpy().ravel()]) if has_more else digest


def _digest(parts: list[str]) -> str:
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()[:16]
