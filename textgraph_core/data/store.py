"""The folders of a workspace, and the datasets in it. Shipped items are seen too, read-only."""

import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from textgraph_core.data.dataset import Dataset, read_dataset_info
from textgraph_core.data.records import ID_PATTERN, DatasetInfo
from textgraph_core.errors import DamagedError, MissingError, TextGraphError
from textgraph_core.paths import SHIPPED, workspace_root
from textgraph_core.storage import clear_leftovers, remove_folder, scratch_in, visible_folders
from textgraph_core.translation.terms import term


class DatasetStore:
    """The half of a Workspace that needs no torch."""

    def __init__(self, root: Path | None = None) -> None:
        self.root = root or workspace_root()

    def folder(self, kind: str, item_id: str) -> Path:
        """Where the user's item of this kind ("dataset", "run", "job"...) is, or would be."""
        # Ids come from links, so they must never be able to name a path.
        if not re.fullmatch(ID_PATTERN, item_id):
            raise MissingError(
                "There is no {kind} {id!r} in this workspace.", kind=term(kind), id=item_id
            )
        return self.root / f"{kind}s" / item_id

    def is_shipped(self, kind: str, item_id: str) -> bool:
        return DatasetStore(SHIPPED).folder(kind, item_id).is_dir()

    def has(self, kind: str, item_id: str) -> bool:
        return self.folder(kind, item_id).is_dir() or self.is_shipped(kind, item_id)

    def find(self, kind: str, item_id: str) -> Path:
        if not self.has(kind, item_id):
            raise MissingError(
                "There is no {kind} {id!r} in this workspace.", kind=term(kind), id=item_id
            )
        own = self.folder(kind, item_id)
        return own if own.is_dir() else DatasetStore(SHIPPED).folder(kind, item_id)

    def own(self, kind: str, item_id: str) -> Path:
        """The folder of an item that may be changed."""
        if self.is_shipped(kind, item_id):
            raise TextGraphError(
                "This {kind} ships with the app and cannot be changed.", kind=term(kind)
            )
        return self.folder(kind, item_id)

    def delete(self, kind: str, item_id: str) -> bool:
        """Whether it was still there."""
        return remove_folder(self.own(kind, item_id))

    def check_writable(self) -> None:
        """Before long work, whose result could otherwise not be kept."""
        try:
            for kind in ("dataset", "run"):
                with scratch_in(self.root / f"{kind}s") as scratch:
                    scratch.write_bytes(b"?")
        except OSError as error:
            raise TextGraphError(
                "Nothing can be saved in the workspace {root} ({reason}). Mend that, or set "
                "TEXTGRAPH_HOME to another folder.",
                root=self.root,
                reason=error.strerror,
            ) from error

    def tidy(self) -> None:
        """Remove what was being written or deleted when a process was killed."""
        for parent in (self.root, *visible_folders(self.root)):
            for folder in (parent, *visible_folders(parent)):
                clear_leftovers(folder)

    def readable[T](self, kind: str, read: Callable[[Path], T]) -> list[T]:
        """The records of all items of this kind that are not damaged."""
        found = {}
        for root in (SHIPPED, self.root):
            for folder in visible_folders(root / f"{kind}s"):
                with suppress(TextGraphError):
                    found[folder.name] = read(folder)
        return list(found.values())

    def datasets(self) -> list[DatasetInfo]:
        return sorted(self.readable("dataset", read_dataset_info), key=lambda info: info.created)

    def versions(self, info: DatasetInfo) -> list[DatasetInfo]:
        """All stored datasets that descend from the same one as `info`, oldest first."""
        stored = {other.id: other for other in self.datasets()}

        def root(one: DatasetInfo) -> str:
            older = stored.get(one.first or one.parent or "")
            is_older = older and older.version < one.version
            return root(older) if older and is_older else one.first or one.parent or one.id

        return [other for other in stored.values() if root(other) == root(info)]

    def dataset(self, dataset_id: str) -> Dataset:
        return Dataset.load(self.find("dataset", dataset_id))

    def add_dataset(self, dataset: Dataset) -> None:
        """Ids follow from the contents, so adding a dataset twice keeps one copy.

        A version gets the next number that its family has free, or the one that it has here.
        """
        info, folder = dataset.info, self.folder("dataset", dataset.info.id)
        if self.has("dataset", info.id):
            with suppress(DamagedError):
                stored = self.dataset(info.id).info
                if info.parent:
                    info.name, info.version = stored.name, stored.version
                return
            remove_folder(folder)
        if info.parent:
            taken = [other.version for other in self.versions(info)]
            info.renumber(max(info.version, 1 + max(taken, default=0)))
        try:
            dataset.save(folder)
        except OSError:
            if not folder.is_dir():  # otherwise another tab saved it first
                raise
