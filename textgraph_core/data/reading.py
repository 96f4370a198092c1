"""From a file, folder or upload of any supported format to a Table."""

from itertools import takewhile
from pathlib import Path, PurePosixPath

from textgraph_core.data import limits
from textgraph_core.data.formats import archives
from textgraph_core.data.formats.decoding import decode
from textgraph_core.data.formats.delimited import read_delimited
from textgraph_core.data.formats.fasttext import is_fasttext, read_fasttext
from textgraph_core.data.formats.json_records import read_json
from textgraph_core.data.formats.label_folders import label_places, read_label_folders
from textgraph_core.data.formats.typed_cells import read_parquet
from textgraph_core.data.formats.workbooks import read_workbook
from textgraph_core.data.splits import split_in_name
from textgraph_core.data.table import ReadOptions, Source, Table, Upload, stack
from textgraph_core.errors import TextGraphError

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".xlsb", ".ods")
JSON = (".json", ".jsonl", ".ndjson")
TABLES = (".csv", ".tsv", ".parquet", ".gz", *WORKBOOKS, *JSON)
ABOUT = ("readme", "licen")  # how files about the data start
AS_FOUND = ReadOptions()


def read_table(source: Source, options: ReadOptions = AS_FOUND) -> Table:
    if isinstance(source, Path):
        if source.is_dir():
            return _read_files(archives.folder_files(source), source.name, options)
        if not source.exists():
            raise TextGraphError(f"There is no file or folder {source}.")
        limits.check(source.stat().st_size, limits.FILE_BYTES, source.name, "MB")
        source = Upload(source.name, source.read_bytes())
    limits.check(len(source.content), limits.FILE_BYTES, source.name, "MB")
    return _read_bytes(source.content, source.name, options)


def read_with_test(source: Source, test: Source | None, options: ReadOptions = AS_FOUND) -> Table:
    """`source`, and a separate test file with the same columns."""
    table = read_table(source, options)
    if test is None:
        return table
    names = [source.name, test.name if test.name != source.name else f"test {test.name}"]
    parts = dict(zip(names, [table, read_table(test, options)], strict=True))
    return stack(parts, dict(zip(names, ["train", "test"], strict=True)))


def _read_bytes(content: bytes, name: str, options: ReadOptions, *, nested: bool = False) -> Table:
    suffix = PurePosixPath(name).suffix.lower()
    if content.startswith(b"\x1f\x8b"):
        content = archives.gunzip(content, name)
        inner = name[: -len(suffix)] if suffix == ".gz" else name
        suffix = ".tar" if suffix == ".tgz" else PurePosixPath(inner).suffix.lower()
    if not content.strip():
        raise TextGraphError(f"{name} is empty.")
    if suffix in WORKBOOKS:
        return _described(read_workbook(content, name, options), "workbook")
    if suffix == ".parquet" or content.startswith(b"PAR1"):
        return _described(read_parquet(content, name), "Parquet")
    if suffix in (".zip", ".tar") or content.startswith(b"PK\x03\x04"):
        if nested:
            raise TextGraphError(f"{name} is an archive inside an archive. Unpack it first.")
        unpack = archives.tar_files if suffix == ".tar" else archives.zip_files
        files = unpack(content, name)
        if PurePosixPath("xl/workbook.xml") in files:
            return _described(read_workbook(content, name, options), "workbook")
        return _read_files(files, name, options)

    text, encoding = decode(content, name, options.encoding)
    if suffix in JSON or text[:100].lstrip().startswith(('{"', '[{"')):
        table = _described(read_json(text, name), "JSON")
    elif suffix != ".csv" and is_fasttext(text):
        table = _described(read_fasttext(text), "fastText")
    else:
        table = _described(
            read_delimited(text, options, is_table=suffix in TABLES), "delimited text"
        )
    table.found["encoding"] = "ASCII" if text.isascii() and len(text) == len(content) else encoding
    return table


def _read_files(files: archives.Files, name: str, options: ReadOptions) -> Table:
    """A folder or archive: one folder per label, one table, or tables named after their splits."""
    if not files:
        raise TextGraphError(f"{name} holds no files.")
    data = [path for path in files if not path.stem.lower().startswith(ABOUT)] or list(files)
    levels = zip(*(path.parent.parts for path in data), strict=False)
    shared = PurePosixPath(
        *(names[0] for names in takewhile(lambda names: len(set(names)) == 1, levels))
    )
    files = {
        path.relative_to(shared) if shared in path.parents else PurePosixPath(path.name): content
        for path, content in files.items()
    }
    documents = [path for path in label_places(files) if path.suffix.lower() not in TABLES]
    labels = {path.parent for path in documents}
    if len(labels) > 1 and 2 * len(documents) > len(files):
        return _described(read_label_folders(files, options), "one folder per label")

    tables = _tables_among(files)
    splits = {str(path): split for path in tables if (split := split_in_name(str(path)))}
    if len(tables) > 1 and len(splits) < len(tables):
        listed = ", ".join(map(str, tables[:6])) + (", ..." if tables[6:] else "")
        raise TextGraphError(
            f"{name} holds several files ({listed}), and it is unclear which to read. Give one "
            "file, files named train and test, or one folder per label."
        )
    parts = {
        str(path): _read_bytes(files[path], str(path), options, nested=True) for path in tables
    }
    table = stack(parts, splits)
    if left_out := [str(path) for path in sorted(files) if path not in tables]:
        table.found["files not read"] = ", ".join(left_out)
    return table


def _tables_among(files: archives.Files) -> list[PurePosixPath]:
    """The files of data, training first, without a read-me or a list of class names beside them."""
    paths = sorted(files, key=lambda path: (split_in_name(str(path)) != "train", path))
    paths = [path for path in paths if not path.stem.lower().startswith(ABOUT)] or paths
    named = [path for path in paths if split_in_name(str(path))]
    if len(named) > 1:
        return named
    return [path for path in paths if path.suffix.lower() in TABLES] or paths


def _described(table: Table, kind: str) -> Table:
    table.found = {"format": kind, **table.found}
    return table
