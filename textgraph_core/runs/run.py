"""A trained run, and its folder."""

import zlib
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

from textgraph_core.errors import DamagedError, TextGraphError
from textgraph_core.features.vectors import VECTOR_FILES
from textgraph_core.models import entry_of
from textgraph_core.models.classifier import Predictor
from textgraph_core.models.ensemble import Ensemble
from textgraph_core.paths import SHARED_VECTORS, SHIPPED
from textgraph_core.runs.records import FORMAT, RunInfo
from textgraph_core.runs.weights import load_classifier, save_classifier
from textgraph_core.storage import read_record, replacing, visible_folders, write_record
from textgraph_core.translation import Phrase

EXAMPLES = "examples.parquet"


@dataclass(eq=False, repr=False)
class Run:
    info: RunInfo
    predictor: Predictor
    # Held-out probabilities: one column for each label, indexed by the dataset's row. No text.
    probabilities: pd.DataFrame
    # The texts that labels were added from, with those labels. They are documents, so an export
    # may leave them out, and no checksum covers them.
    examples: dict[str, str] = field(default_factory=dict)

    def __repr__(self) -> str:
        return f"<Run {self.info.id}: {self.info.byline}>"

    def _repr_html_(self) -> str:
        from textgraph_core.reports.cards import run_card

        return run_card(self.info)

    def save(self, folder: Path) -> None:
        if folder.exists():
            raise TextGraphError(
                "{folder} already exists. A run is saved into a new folder.", folder=folder
            )
        with replacing(folder) as scratch:
            for number, member in enumerate(self.predictor.members):
                save_classifier(member, scratch / f"member-{number:02}")
            numbered = self.probabilities.set_axis(
                list(map(str, range(len(self.info.labels)))), axis=1
            )
            numbered.to_parquet(scratch / "probabilities.parquet", index=True, compression="zstd")
            files = sorted(path for path in scratch.rglob("*") if path.is_file())
            self.info.checksums = {
                path.relative_to(scratch).as_posix(): zlib.crc32(path.read_bytes())
                for path in files
            }
            self.info.size = sum(path.stat().st_size for path in files)
            if self.examples:
                table = pd.DataFrame(self.examples.items(), columns=["text", "label"])
                table.to_parquet(scratch / EXAMPLES, write_page_checksum=True)
            write_record(scratch / "run.json", self.info)

    @staticmethod
    def load(folder: Path) -> "Run":
        info = read_info(folder)
        present = files_of(folder, info)
        for name, checksum in info.checksums.items():
            if name not in present or zlib.crc32(present[name].read_bytes()) != checksum:
                raise DamagedError(
                    "run", folder.name, Phrase("{name} is missing or has changed", name=name)
                )
        try:
            entry_of(info.model).settings.create(info.settings)
            members = [load_classifier(member) for member in visible_folders(folder)]
            predictor = members[0] if len(members) == 1 else Ensemble(members)
            examples = {}
            if EXAMPLES in present:
                table = pd.read_parquet(folder / EXAMPLES, page_checksum_verification=True)
                examples = dict(zip(table.text, table.label, strict=True))
            return Run(info, predictor, read_probabilities(folder), examples)
        except (ValueError, LookupError, OSError, AssertionError) as error:
            raise DamagedError(
                "run", folder.name, Phrase("its files do not fit together")
            ) from error


def files_of(folder: Path, info: RunInfo) -> dict[str, Path]:
    """A run's files, by their names in its folder. The shipped runs share their word vectors."""
    own = {p.relative_to(folder).as_posix(): p for p in sorted(folder.rglob("*")) if p.is_file()}
    if not (SHIPPED / "runs" / info.id).is_dir():
        return own
    listed = {name: name.rpartition("/")[2] for name in info.checksums}
    shared = {name: SHARED_VECTORS / file for name, file in listed.items() if file in VECTOR_FILES}
    return shared | own


def read_info(folder: Path) -> RunInfo:
    return read_record(folder, "run", RunInfo, FORMAT)


def read_probabilities(folder: Path) -> pd.DataFrame:
    """A run's held-out probabilities, without loading its model."""
    table = pd.read_parquet(folder / "probabilities.parquet")
    return table.set_axis(read_info(folder).labels, axis=1)
