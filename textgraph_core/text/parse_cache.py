"""Parses on disk, by a hash of their text, so that other seeds, jobs and pages reuse them."""

import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress

from textgraph_core.paths import workspace_root

MOST_TEXTS = 500_000  # beyond this, the oldest are dropped
# A cache that is read-only, full or damaged costs time, and must cost nothing else.
_FAILURES = (sqlite3.Error, OSError)


def read(keys: Sequence[bytes]) -> dict[bytes, bytes]:
    with suppress(*_FAILURES), _database() as database:
        rows = (database.execute("SELECT * FROM parses WHERE key = ?", [key]) for key in keys)
        return dict(filter(None, (row.fetchone() for row in rows)))
    return {}


def write(parses: Mapping[bytes, bytes]) -> None:
    with suppress(*_FAILURES), _database() as database:
        database.executemany("INSERT OR IGNORE INTO parses VALUES (?, ?)", parses.items())
        database.execute(
            "DELETE FROM parses WHERE rowid <= (SELECT MAX(rowid) FROM parses) - ?", [MOST_TEXTS]
        )


@contextmanager
def _database() -> Iterator[sqlite3.Connection]:
    folder = workspace_root() / "cache"
    folder.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(folder / "parses.sqlite")) as database, database:
        database.execute("CREATE TABLE IF NOT EXISTS parses (key BLOB PRIMARY KEY, parse BLOB)")
        yield database
