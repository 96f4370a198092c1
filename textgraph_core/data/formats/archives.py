"""Folders and archives as files in memory. Nothing is ever unpacked onto the disk."""

import gzip
import io
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path, PurePosixPath

from textgraph_core.data import limits
from textgraph_core.data.formats.decoding import decode, language_of
from textgraph_core.errors import TextGraphError
from textgraph_core.translation import Phrase

Files = dict[PurePosixPath, bytes]
_UTF8_NAME = 0x800
# What Windows writes the names in a zip in, by language. A Mac writes UTF-8.
_CODE_PAGES = {"zh": ["gb18030", "big5hkscs"], "ja": ["cp932"], "ko": ["cp949"], "th": ["cp874"]}
_ALPHABET_PAGES = ["utf-8", "cp437", "cp850", "cp852", "cp866"]
SAMPLE_FILES, SAMPLE_BYTES = 20, 2000
_SYSTEM_FILES = {"__macosx", "thumbs.db", "desktop.ini"}


def gunzip(content: bytes, name: str) -> bytes:
    with _readable(name):
        unpacked = gzip.GzipFile(fileobj=io.BytesIO(content)).read(limits.UNPACKED_BYTES + 1)
    limits.check_unpacked(len(unpacked), name)
    return unpacked


def zip_files(content: bytes, name: str, encoding: str | None = None) -> Files:
    with _readable(name), zipfile.ZipFile(io.BytesIO(content)) as archive:
        members = [member for member in archive.infolist() if not member.is_dir()]
        _check_size([member.file_size for member in members], name)
        contents = [archive.read(member) for member in members]
    names = _zip_names(members, contents, name, encoding)
    paths = (PurePosixPath(path.replace("\\", "/")) for path in names)
    return {path: data for path, data in zip(paths, contents, strict=True) if _is_wanted(path)}


def tar_files(content: bytes, name: str) -> Files:
    with _readable(name), tarfile.open(fileobj=io.BytesIO(content), mode="r:") as archive:
        members = [m for m in archive if m.isfile() and _is_wanted(PurePosixPath(m.name))]
        _check_size([member.size for member in members], name)
        return {
            PurePosixPath(m.name): file.read() for m in members if (file := archive.extractfile(m))
        }


def folder_files(folder: Path) -> Files:
    paths = {PurePosixPath(path.relative_to(folder).as_posix()): path for path in folder.rglob("*")}
    paths = {inner: path for inner, path in paths.items() if path.is_file() and _is_wanted(inner)}
    _check_size([path.stat().st_size for path in paths.values()], folder.name)
    return {inner: path.read_bytes() for inner, path in paths.items()}


def _zip_names(
    members: list[zipfile.ZipInfo], contents: list[bytes], name: str, encoding: str | None
) -> list[str]:
    """Windows writes names in the local code page, such as GBK, and Python reads them as cp437."""
    local = {m: m.orig_filename.encode("cp437") for m in members if not m.flag_bits & _UTF8_NAME}
    # Each name once: a folder's, repeated for every file, would look like no language.
    parts = {part for path in local.values() for part in path.split(b"/") if not part.isascii()}
    if not parts:
        return [member.filename for member in members]
    if encoding is None or encoding.lower().startswith("utf"):  # that says nothing of the names
        # Two short names fit several code pages. The language of the files tells which.
        sample = b"\n".join(data[:SAMPLE_BYTES] for data in contents[:SAMPLE_FILES])
        pages = _CODE_PAGES.get(language_of(sample), list(chain(*_CODE_PAGES.values())))
        encoding = decode(b" ".join(sorted(parts)), name, among=[*pages, *_ALPHABET_PAGES])[1]
    return [decode(local[m], name, encoding)[0] if m in local else m.filename for m in members]


def _is_wanted(path: PurePosixPath) -> bool:
    return not any(
        (part.startswith(".") and part != "..") or part.lower() in _SYSTEM_FILES
        for part in path.parts
    )


def _check_size(sizes: list[int], name: str) -> None:
    limits.check(len(sizes), limits.ROWS, name, Phrase("files"))
    limits.check_unpacked(sum(sizes), name)


@contextmanager
def _readable(name: str) -> Iterator[None]:
    try:
        yield
    except (zipfile.BadZipFile, tarfile.TarError, zlib.error, EOFError, OSError) as error:
        raise TextGraphError(
            "{name} is damaged or cut short ({reason}).", name=name, reason=error
        ) from error
    except RuntimeError as error:
        raise TextGraphError(
            "{name} has a password, or a compression that cannot be read.", name=name
        ) from error
