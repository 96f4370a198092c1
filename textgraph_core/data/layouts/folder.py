"""What the layouts of several files share."""

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from itertools import combinations
from pathlib import PurePosixPath

import pandas as pd

from textgraph_core.data.formats.archives import Files
from textgraph_core.data.formats.decoding import decode
from textgraph_core.data.layouts.lines import lines_of
from textgraph_core.data.splits import SPLIT_NAMES, copy_keys
from textgraph_core.data.table import ReadOptions, Table
from textgraph_core.errors import AmbiguousError

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".xlsb", ".ods")
JSON = (".json", ".jsonl", ".ndjson")
TABLES = (".csv", ".tsv", ".parquet", ".gz", *WORKBOOKS, *JSON)
ABOUT = ("readme", "licen")  # how files about the data start
COMPARED_TEXTS = 500


@dataclass(frozen=True)
class Folder:
    """A folder or archive."""

    name: str
    files: Files
    options: ReadOptions
    read_file: Callable[[bytes, str, ReadOptions], Table]

    @property
    def paths(self) -> list[PurePosixPath]:
        """Without a read-me, unless there is nothing else."""
        paths = sorted(self.files)
        return [path for path in paths if not path.stem.lower().startswith(ABOUT)] or paths

    def table(self, path: PurePosixPath, options: ReadOptions | None = None) -> Table:
        return self.read_file(self.files[path], str(path), options or self.options)

    def lines(self, path: PurePosixPath) -> list[str]:
        text = decode(self.files[path], str(path), self.options.encoding)[0]
        return lines_of(text.rstrip("\n"))

    def described(self, table: Table, kind: str | None, read: Collection[PurePosixPath]) -> Table:
        if kind:
            table.found = {"format": kind}
        if left_out := [str(path) for path in sorted(self.files) if path not in read]:
            table.found["files not read"] = ", ".join(left_out)
        return table


def name_words(path: PurePosixPath) -> list[str]:
    return re.findall(r"[^\W_]+", str(path).lower())


def ask_if_copies(name: str, texts: Mapping[str, Collection[str]]) -> None:
    """`texts` are some from each part. Read twice over, test texts would also be trained on."""
    keys = {
        part: set(copy_keys(pd.Series(list(some)[:COMPARED_TEXTS], dtype=str)))
        for part, some in texts.items()
    }
    for one, other in combinations(keys, 2):
        if 2 * len(keys[one] & keys[other]) > max(len(keys[one]), len(keys[other])):
            raise AmbiguousError(
                "{name} holds the same texts twice, in {one} and in {other}. Which is to be read?",
                "part",
                list(keys),
                name=name,
                one=one,
                other=other,
            )


def any_split(name: str) -> str:
    """The pattern raw/*.tsv, for raw/train.tsv."""
    return re.sub(
        r"[^\W\d_]+", lambda word: "*" if word[0].lower() in SPLIT_NAMES else word[0], name
    )
