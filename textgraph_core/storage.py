"""Writing files and folders so that a reader, or a crash, never finds half of one."""

import json
import os
import shutil
import time
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock
from pydantic import BaseModel

from textgraph_core.errors import DamagedError, TextGraphError
from textgraph_core.translation import Phrase, joined
from textgraph_core.translation.terms import term

_SCRATCH_DIGITS = 12
_SCRATCH_NAMES = f".{'[0-9a-f]' * _SCRATCH_DIGITS}*"


@contextmanager
def scratch_in(parent: Path) -> Iterator[Path]:
    """Yield a hidden path for a file or folder, which is removed afterwards.

    Its lock marks it as in use. Taking the lock also proves at once that `parent` is writable.
    """
    parent.mkdir(parents=True, exist_ok=True)
    with _claimed(_new_scratch(parent)) as scratch:
        yield scratch


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """Yield a scratch path, which becomes `target` if all goes well."""
    with scratch_in(target.parent) as scratch:
        yield scratch
        rename(scratch, target)


def suffix_of(path: str | os.PathLike[str], suffixes: Sequence[str]) -> str:
    """The one of `suffixes` that names the file's format."""
    if (suffix := Path(path).suffix.lower()) not in suffixes:
        raise TextGraphError(
            "The name {name!r} must end in {names}.",
            name=Path(path).name,
            names=joined(suffixes, Phrase(" or ", context="in a list")),
        )
    return suffix


def clear_leftovers(parent: Path) -> None:
    """Remove the scratch files and folders of processes that were killed."""
    for path in parent.glob(_SCRATCH_NAMES):
        with suppress(OSError), _claimed(path.with_suffix("")):  # a held lock is an OSError too
            pass


def write_record(path: Path, record: BaseModel) -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(record.model_dump_json(indent=1).encode())


def read_record[R: BaseModel](
    folder: Path, kind: str, record_type: type[R], newest_format: int
) -> R:
    """The record `kind`.json in `folder`, unless a later release wrote it."""
    try:
        fields = json.loads((folder / f"{kind}.json").read_bytes())
        if fields["format"] <= newest_format:
            return record_type.model_validate(fields)
    except (OSError, ValueError, LookupError, TypeError) as error:
        raise DamagedError(
            kind, folder.name, Phrase("{kind}.json cannot be read", kind=kind)
        ) from error
    raise TextGraphError(
        "The {kind} {name} needs a newer TextGraph Lab. Please upgrade.",
        kind=term(kind),
        name=folder.name,
    )


def remove_folder(folder: Path) -> bool:
    """Delete `folder`, which disappears from listings in one step. False if it is gone already."""
    scratch = _new_scratch(folder.parent)
    try:
        rename(folder, scratch)
    except FileNotFoundError:
        return False
    shutil.rmtree(scratch, ignore_errors=True)
    return True


def visible_folders(parent: Path) -> list[Path]:
    """The folders in `parent`, without those that are being written or deleted."""
    return sorted(path for path in parent.glob("[!.]*") if path.is_dir())


def rename(source: Path, target: Path) -> None:
    # Windows refuses while another process has the target open, as a page reading progress does.
    for _ in range(20):
        try:
            return os.replace(source, target)
        except PermissionError:
            time.sleep(0.05)
    return os.replace(source, target)


def _new_scratch(parent: Path) -> Path:
    return parent / f".{uuid.uuid4().hex[:_SCRATCH_DIGITS]}"


@contextmanager
def _claimed(scratch: Path) -> Iterator[Path]:
    lock = FileLock(f"{scratch}.lock")
    lock.acquire(timeout=0)
    try:
        yield scratch
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
        scratch.unlink(missing_ok=True)
        lock.release()
        Path(lock.lock_file).unlink(missing_ok=True)
