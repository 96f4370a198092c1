"""Folders and archives as files in memory. Nothing is ever unpacked onto the disk."""

import gzip
import io
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath

from textgraph_core.data import limits
from textgraph_core.data.formats.decoding import decode
from textgraph_core.errors import TextGraphError

Files = dict[PurePosixPath, bytes]
_UTF8_NAME = 0x800
_SYSTEM_FILES = {"__macosx", "thumbs.db", "desktop.ini"}


def gunzip(content: bytes, name: str) -> bytes:
    with _readable(name):
        unpacked = gzip.GzipFile(fileobj=io.BytesIO(content)).read(limits.UNPACKED_BYTES + 1)
    limits.check_unpacked(len(unpacked), name)
    return unpacked


def zip_files(content: bytes, name: str) -> Files:
    with _readable(name), zipfile.ZipFile(io.BytesIO(content)) as archive:
        members = [member for member in archive.infolist() if not member.is_dir()]
        _check_size([member.file_size for member in members], name)
        paths = [PurePosixPath(path.replace("\\", "/")) for path in _zip_names(members, name)]
        return {
            path: archive.read(member)
            for path, member in zip(paths, members, strict=True)
            if _is_wanted(path)
        }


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


def _zip_names(members: list[zipfile.ZipInfo], name: str) -> list[str]:
    """Windows writes names in the local code page, such as GBK, and Python reads them as cp437."""
    local = [member.filename for member in members if not member.flag_bits & _UTF8_NAME]
    joined = "\n".join(local).encode("cp437", errors="replace")
    decoded = dict(zip(local, decode(joined, name)[0].split("\n"), strict=False))
    return [decoded.get(member.filename, member.filename) for member in members]


def _is_wanted(path: PurePosixPath) -> bool:
    return not any(
        (part.startswith(".") and part != "..") or part.lower() in _SYSTEM_FILES
        for part in path.parts
    )


def _check_size(sizes: list[int], name: str) -> None:
    limits.check(len(sizes), limits.ROWS, name, "files")
    limits.check_unpacked(sum(sizes), name)


@contextmanager
def _readable(name: str) -> Iterator[None]:
    try:
        yield
    except (zipfile.BadZipFile, tarfile.TarError, zlib.error, EOFError, OSError) as error:
        raise TextGraphError(f"{name} is damaged or cut short ({error}).") from error
    except RuntimeError as error:
        raise TextGraphError(
            f"{name} has a password, or a compression that cannot be read."
        ) from error
