"""From a file, folder or upload of any supported format to a Table."""

from collections import defaultdict
from dataclasses import replace
from functools import partial
from itertools import takewhile
from pathlib import Path, PurePosixPath

from textgraph_core.data import limits
from textgraph_core.data.formats import archives
from textgraph_core.data.formats.decoding import decode
from textgraph_core.data.formats.delimited import read_delimited
from textgraph_core.data.formats.json_records import read_json
from textgraph_core.data.formats.typed_cells import read_parquet
from textgraph_core.data.formats.workbooks import read_workbook
from textgraph_core.data.layouts import (
    class_names,
    fasttext,
    foreign,
    label_files,
    label_folders,
    marked_lines,
    parallel_files,
    split_tables,
    textgcn,
    trec,
)
from textgraph_core.data.layouts.folder import (
    JSON,
    TABLES,
    WORKBOOKS,
    Folder,
    any_split,
    ask_if_copies,
)
from textgraph_core.data.splits import split_in_name
from textgraph_core.data.table import ReadOptions, Source, Table, Upload, stack
from textgraph_core.errors import TextGraphError
from textgraph_core.translation import Phrase

# The first layout that recognises the input reads it. The rest is CSV, or tables named by split.
LINE_LAYOUTS = (foreign.read, fasttext.read, trec.read, textgcn.refuse_alone, marked_lines.read)
FOLDER_LAYOUTS = (textgcn.read, label_folders.read, parallel_files.read, label_files.read)
COMPARED_FILES = 5
AS_FOUND = ReadOptions()


def read_table(source: Source, options: ReadOptions = AS_FOUND) -> Table:
    if isinstance(source, Path):
        if source.is_dir():
            return _read_files(archives.folder_files(source), source.name, options)
        if not source.exists():
            raise TextGraphError("There is no file or folder {source}.", source=source)
        limits.check(source.stat().st_size, limits.FILE_BYTES, source.name, "MB")
        source = Upload(source.name, source.read_bytes())
    limits.check(len(source.content), limits.FILE_BYTES, source.name, "MB")
    return _read_bytes(source.content, source.name, options)


def read_with_test(source: Source, test: Source | None, options: ReadOptions = AS_FOUND) -> Table:
    """`source`, and a separate test file with the same columns."""
    table = read_table(source, options)
    if test is None:
        return table
    names = [
        source.name,
        test.name if test.name != source.name else f"test {test.name}",
    ]
    parts = dict(zip(names, [table, read_table(test, options)], strict=True))
    return stack(parts, dict(zip(names, ["train", "test"], strict=True)))


def _read_bytes(content: bytes, name: str, options: ReadOptions, *, nested: bool = False) -> Table:
    suffix = PurePosixPath(name).suffix.lower()
    if content.startswith(b"\x1f\x8b"):
        content = archives.gunzip(content, name)
        inner = name[: -len(suffix)] if suffix == ".gz" else name
        suffix = ".tar" if suffix == ".tgz" else PurePosixPath(inner).suffix.lower()
    if not content.strip():
        raise TextGraphError("{name} is empty.", name=name)
    if suffix in WORKBOOKS:
        return _described(read_workbook(content, name, options), Phrase("workbook"))
    if suffix == ".parquet" or content.startswith(b"PAR1"):
        return _described(read_parquet(content, name), "Parquet")
    if suffix in (".zip", ".tar") or content.startswith(b"PK\x03\x04"):
        if nested:
            raise TextGraphError(
                "{name} is an archive inside an archive. Unpack it first.", name=name
            )
        files = (
            archives.tar_files(content, name)
            if suffix == ".tar"
            else archives.zip_files(content, name, options.encoding)
        )
        if {"xl/workbook.xml", "content.xml"}.intersection(map(str, files)):
            return _described(read_workbook(content, name, options), Phrase("workbook"))
        return _read_files(files, name, options)

    text, encoding = decode(content, name, options.encoding)
    if suffix in JSON or text[:100].lstrip().startswith(('{"', '[{"')):
        table = _described(read_json(text, name, options), "JSON")
    else:
        table = _read_lines(text, suffix, options)
    table.found["encoding"] = (
        "ASCII" if content.isascii() and b"\0" not in content[:2] else encoding
    )
    return table


def _read_lines(text: str, suffix: str, options: ReadOptions) -> Table:
    # A file that calls itself CSV is taken at its word, unless the user names a delimiter.
    layouts = LINE_LAYOUTS if suffix != ".csv" else [marked_lines.read] * bool(options.delimiter)
    for layout in layouts:
        if table := layout(text, options):
            return table
    return _described(
        read_delimited(text, options, is_table=suffix in TABLES), Phrase("delimited text")
    )


def _read_files(files: archives.Files, name: str, options: ReadOptions) -> Table:
    if not files:
        raise TextGraphError("{name} holds no files.", name=name)
    folder = _unwrapped(Folder(name, files, options, partial(_read_bytes, nested=True)))
    names_file, names = class_names.find(folder) or (None, [])
    files = {path: data for path, data in folder.files.items() if path != names_file}
    if options.part:
        files = {path: files[path] for path in _paths_in(options.part, list(files), name)}
    folder = _unwrapped(replace(folder, files=files))
    ask_if_copies(name, _first_lines_by_folder(folder))
    found = (layout(folder) for layout in FOLDER_LAYOUTS)
    table = next(filter(None, found), None) or split_tables.read(folder)
    if names:
        table.label_names.setdefault("", names)
    return table


def _paths_in(part: str, paths: list[PurePosixPath], name: str) -> list[PurePosixPath]:
    """`part` is a file, a folder or a pattern. A star that can stand for a split's name does."""
    exact = [
        p for p in paths if PurePosixPath(part) in (p, *p.parents) or any_split(str(p)) == part
    ]
    if chosen := exact or [path for path in paths if path.match(part)]:
        return chosen
    raise TextGraphError("{name} holds no file or folder {part!r}.", name=name, part=part)


def _unwrapped(folder: Folder) -> Folder:
    """Without the folders that all of the data lies in."""
    levels = zip(*(path.parent.parts for path in folder.paths), strict=False)
    shared = PurePosixPath(*(names[0] for names in takewhile(lambda n: len(set(n)) == 1, levels)))
    files = {
        path.relative_to(shared) if shared in path.parents else PurePosixPath(path.name): content
        for path, content in folder.files.items()
    }
    return replace(folder, files=files)


def _first_lines_by_folder(folder: Folder) -> dict[str, list[str]]:
    """From the first files of each top folder, where two of those have files of the same names."""
    inside: defaultdict[str, list[PurePosixPath]] = defaultdict(list)
    for path in folder.paths:
        if len(path.parts) > 1 and not split_in_name(path.parts[0]):
            inside[path.parts[0]].append(path)
    names = [tuple(path.parts[1:] for path in paths[:COMPARED_FILES]) for paths in inside.values()]
    return {
        top: [
            line
            for path in paths[:COMPARED_FILES]
            for line in folder.files[path][:20_000].decode(errors="replace").splitlines()[:50]
        ]
        for (top, paths), own in zip(inside.items(), names, strict=True)
        if names.count(own) > 1
    }


def _described(table: Table, kind: str) -> Table:
    table.found = {"format": kind, **table.found}
    return table
