"""Writing files and folders so that a reader, or a crash, never finds half of one."""

import json
import os
import shutil
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel

from textgraph_core.errors import DamagedError, TextGraphError

R = TypeVar("R", bound=BaseModel)


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """Yield a scratch path for a file or folder, which becomes `target` if all goes well."""
    target.parent.mkdir(parents=True, exist_ok=True)
    scratch = _scratch_beside(target)
    try:
        yield scratch
        _rename(scratch, target)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
        scratch.unlink(missing_ok=True)


def write_record(path: Path, record: BaseModel) -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(record.model_dump_json(indent=1).encode())


def read_record(folder: Path, kind: str, record_type: type[R], newest_format: int) -> R:
    """The record `kind`.json in `folder`, unless a later release wrote it."""
    try:
        fields = json.loads((folder / f"{kind}.json").read_bytes())
        if fields["format"] <= newest_format:
            return record_type.model_validate(fields)
    except (OSError, ValueError, LookupError, TypeError) as error:
        raise DamagedError(kind, folder.name, f"{kind}.json cannot be read") from error
    raise TextGraphError(f"The {kind} {folder.name} needs a newer TextGraph Lab. Please upgrade.")


def remove_folder(folder: Path) -> None:
    """Delete `folder`, which disappears from listings in one step. It may be gone already."""
    scratch = _scratch_beside(folder)
    try:
        _rename(folder, scratch)
    except FileNotFoundError:
        return
    shutil.rmtree(scratch, ignore_errors=True)


def visible_folders(parent: Path) -> list[Path]:
    """The folders in `parent`, without those that are being written or deleted."""
    return sorted(path for path in parent.glob("[!.]*") if path.is_dir())


def _scratch_beside(path: Path) -> Path:
    return path.with_name(f".{uuid.uuid4().hex[:12]}")


def _rename(source: Path, target: Path) -> None:
    # Windows refuses while another process has the target open, as a page reading progress does.
    for _ in range(20):
        try:
            return os.replace(source, target)
        except PermissionError:
            time.sleep(0.05)
    return os.replace(source, target)
