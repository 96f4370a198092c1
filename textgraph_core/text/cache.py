"""Slow work on texts, kept on disk by a hash, so that other seeds, jobs and pages reuse it."""

import hashlib
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass

from textgraph_core.paths import workspace_root

# A cache that is read-only, full or damaged costs time, and must cost nothing else.
_FAILURES = (sqlite3.Error, OSError)
_USED_BYTES = (
    "SELECT (page_count - freelist_count) * page_size "
    "FROM pragma_page_count, pragma_freelist_count, pragma_page_size"
)


def key_of(*parts: object) -> bytes:
    return hashlib.blake2b(ascii(parts).encode(), digest_size=16).digest()


@dataclass(frozen=True)
class Cache:
    name: str
    most_bytes: int  # beyond this, the oldest entries are dropped

    def read(self, keys: Sequence[bytes]) -> dict[bytes, bytes]:
        with suppress(*_FAILURES), self._database() as database:
            rows = (database.execute(f"SELECT * FROM {self.name} WHERE key = ?", [k]) for k in keys)
            return dict(filter(None, (row.fetchone() for row in rows)))
        return {}

    def write(self, entries: Mapping[bytes, bytes]) -> None:
        oldest = f"DELETE FROM {self.name} WHERE rowid = (SELECT MIN(rowid) FROM {self.name})"
        with suppress(*_FAILURES), self._database() as database:
            for entry in entries.items():
                database.execute(f"INSERT OR IGNORE INTO {self.name} VALUES (?, ?)", entry)
                while database.execute(_USED_BYTES).fetchone()[0] > self.most_bytes:
                    if not database.execute(oldest).rowcount:
                        break

    @contextmanager
    def _database(self) -> Iterator[sqlite3.Connection]:
        folder = workspace_root() / "cache"
        folder.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(folder / f"{self.name}.sqlite")) as database, database:
            database.execute(
                f"CREATE TABLE IF NOT EXISTS {self.name} (key BLOB PRIMARY KEY, value)"
            )
            yield database
