"""The user's datasets and runs."""

import re
import zlib
from collections.abc import Callable, Sequence
from os import PathLike
from pathlib import Path

from textgraph_core.data.dataset import Dataset, read_dataset_info
from textgraph_core.data.records import DatasetInfo
from textgraph_core.data.store import DatasetStore
from textgraph_core.errors import TextGraphError
from textgraph_core.features.vector_files import check_vector_file
from textgraph_core.features.word_lists import entries_of
from textgraph_core.runs.records import RunInfo
from textgraph_core.runs.run import Run, read_info
from textgraph_core.storage import replacing, visible_folders, write_record

FILE_CHECKS: dict[str, Callable[[Path, str], object]] = {
    "vectors": check_vector_file,
    "word_lists": entries_of,
}


class Workspace(DatasetStore):
    def runs(self) -> list[RunInfo]:
        """Newest first."""
        return sorted(self.readable("run", read_info), key=lambda info: info.created, reverse=True)

    def run(self, run_id: str) -> Run:
        return Run.load(self.find("run", run_id))

    def open_run(self, id_or_folder: Run | str | PathLike[str]) -> Run:
        """For the command line and Python. The app never takes a path."""
        if isinstance(id_or_folder, Run):
            return id_or_folder
        folder = Path(id_or_folder)
        return Run.load(folder) if (folder / "run.json").exists() else self.run(str(id_or_folder))

    def add_run(self, run: Run) -> None:
        run.save(self.folder("run", run.info.id))

    def rename_run(self, run_id: str, name: str) -> None:
        if not name.strip():
            raise TextGraphError("A run's name cannot be empty.")
        self.find("run", run_id)
        folder = self.own("run", run_id)
        write_record(
            folder / "run.json", read_info(folder).model_copy(update={"name": name.strip()})
        )

    @staticmethod
    def home_of(run: RunInfo, datasets: Sequence[DatasetInfo]) -> str:
        """The id of the dataset with exactly the run's documents, whatever it is called here.

        If there is none, an id that none of `datasets` has.
        """
        same = [info.id for info in datasets if info.hash == run.dataset.hash]
        if same:
            return run.dataset.id if run.dataset.id in same else same[0]
        taken = any(info.id == run.dataset.id for info in datasets)
        return f"{run.dataset.id[:60]}-other" if taken else run.dataset.id

    def dataset_of(self, run: RunInfo) -> Dataset | None:
        """The run's documents, if they are here."""
        home = self.home_of(run, self.datasets())
        return self.dataset(home) if self.has("dataset", home) else None

    def unreadable(self) -> list[tuple[str, str, str]]:
        """(kind, id, why) for each folder that `datasets` or `runs` leaves out."""
        problems: list[tuple[str, str, str]] = []
        for kind, read in (("dataset", read_dataset_info), ("run", read_info)):
            for folder in visible_folders(self.root / f"{kind}s"):
                try:
                    read(folder)
                except TextGraphError as error:
                    problems.append((kind, folder.name, error.message))
        return problems

    def files(self, kind: str) -> dict[str, str]:
        """Those of `FILE_CHECKS` that were uploaded or copied into the workspace: name to path."""
        return {path.name: str(path) for path in sorted((self.root / kind).glob("[!.]*"))}

    def add_file(self, kind: str, name: str, content: bytes) -> str:
        """Check and store a file, and return the name that it has here."""
        stored = re.sub(r"[^\w.-]", "_", name).lstrip(".")[-80:]
        target = self.root / kind / stored
        if target.exists() and target.read_bytes() != content:  # earlier runs name that one
            target = target.with_name(f"{zlib.crc32(content):08x}-{stored}")
        with replacing(target) as scratch:
            scratch.write_bytes(content)
            FILE_CHECKS[kind](scratch, name)
        return target.name
