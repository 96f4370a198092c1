"""Pretrained transformers as folders: the user's own, or from Hugging Face or a mirror of it."""

import errno
import logging
import os
import zlib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from textgraph_core.data.downloading import TIMEOUT_SECONDS, Progress, failure_of, stoppable
from textgraph_core.errors import TextGraphError
from textgraph_core.translation import Phrase

# Never code. Of the weights, the first kind that the model has.
_TOKENIZER = ("tokenizer.json", "vocab.*", "*.model")
_SMALL_FILES = ("config.json", "tokenizer_config.json", "special_tokens_map.json", "merges.txt")
_WEIGHTS = ("model*.safetensors*", "pytorch_model*.bin*")


@dataclass(frozen=True)
class Checkpoint:
    name: str  # on the hub, or a folder's absolute path
    revision: str = "main"  # a commit, or a folder's checksum

    @staticmethod
    def named(name: str) -> "Checkpoint":
        """From a folder, NAME or NAME@REVISION."""
        folder = Path(name).expanduser()
        if not folder.is_dir():
            return Checkpoint(*name.split("@", 1))
        if not _is_whole(folder):
            raise TextGraphError(
                "The folder {name} holds no transformer. It needs config.json, a tokenizer and "
                "the weights, as `save_pretrained` writes them.",
                name=name,
            )
        return Checkpoint(str(folder.resolve()), _checksum(folder))

    @property
    def is_folder(self) -> bool:
        return Path(self.name).is_absolute()

    def find(self) -> Path | None:
        """Its folder, if it is on this computer. Nothing is fetched."""
        from huggingface_hub import try_to_load_from_cache

        if self.is_folder:
            folder = Path(self.name)
            return folder if _is_whole(folder) and _checksum(folder) == self.revision else None
        try:
            config = try_to_load_from_cache(self.name, "config.json", revision=self.revision)
        except ValueError:  # not a name that the hub allows
            return None
        is_here = isinstance(config, str) and _is_whole(Path(config).parent)
        return Path(str(config)).parent if is_here else None

    def folder(self) -> Path:
        """For a run that was trained with it. Opening a run never starts a download."""
        if found := self.find():
            return found
        remedy = Phrase(
            "Get it with `textgraph encoder {name}@{revision}`.",
            name=self.name,
            revision=self.revision,
        )
        if self.is_folder:
            remedy = Phrase("Put that folder back as it was, or train again.")
        raise TextGraphError(
            "This run reads text through the encoder {name}, at revision {revision}, which is not "
            "on this computer. {remedy!s}",
            name=self.name,
            revision=self.revision[:8],
            remedy=remedy,
        )

    def fetched(self, progress: Progress) -> "Checkpoint":
        """The same model on this computer, with a branch's name replaced by its commit."""
        folder = self.find()
        if self.revision == "main" and not folder and (self.is_folder or "\\" in self.name):
            raise TextGraphError("There is no folder {name}.", name=self.name)
        folder = folder or stoppable(self._download, progress)
        return self if self.is_folder else Checkpoint(self.name, folder.name)

    def _download(self, report: Progress) -> Path:
        from huggingface_hub import HfApi, constants, errors, hf_hub_download
        from tqdm import tqdm

        # The client waits 10 s, which a distant mirror can take. The user's own values stand.
        for name in ("HF_HUB_ETAG_TIMEOUT", "HF_HUB_DOWNLOAD_TIMEOUT"):
            if name not in os.environ:
                setattr(constants, name, TIMEOUT_SECONDS)
        constants.HF_HUB_DISABLE_XET = True  # which asks other hosts, past any mirror
        logging.getLogger("huggingface_hub").setLevel("ERROR")
        done = 0

        class Bar(tqdm):  # type: ignore[type-arg]
            def __init__(self, *_: Any, initial: int = 0, **__: Any) -> None:
                super().__init__(disable=True, initial=initial)

            def update(self, n: float | None = 1) -> None:
                self.n += n or 0
                report(min((done + self.n) / max(sum(sizes.values()), 1), 1))

        try:
            info = HfApi().model_info(
                self.name, revision=self.revision, timeout=TIMEOUT_SECONDS, files_metadata=True
            )
            sizes = _wanted({file.rfilename: file.size or 0 for file in info.siblings or []})
            for file, size in sizes.items():
                hf_hub_download(self.name, file, revision=self.revision, tqdm_class=Bar)
                done += size
        except errors.HFValidationError:
            raise TextGraphError(
                "{name} is neither a folder nor a model's name.", name=self.name
            ) from None
        except Exception as error:
            if isinstance(error, OSError) and (error.filename or error.errno == errno.ENOSPC):
                raise  # the disk's fault
            raise TextGraphError(
                "{name} could not be fetched: {why!s}. Check the name and the network, set "
                "HF_ENDPOINT to a mirror, or give a folder.",
                name=self.name,
                why=failure_of(error, constants.ENDPOINT),
            ) from error
        if found := self.find():
            return found
        raise TextGraphError(
            "{name} is not a transformer with a tokenizer and weights.", name=self.name
        )


def _wanted(sizes: dict[str, int]) -> dict[str, int]:
    """The weights come last, so that a download that was stopped is not taken for a whole one."""

    def matching(*patterns: str) -> list[str]:
        return sorted(f for f in sizes if "/" not in f and any(map(Path(f).match, patterns)))

    weights = next(filter(None, map(matching, _WEIGHTS)), [])
    return {file: sizes[file] for file in [*matching(*_SMALL_FILES, *_TOKENIZER), *weights]}


def _is_whole(folder: Path) -> bool:
    # Weights in several files are whole once their index, which sorts last, is there.
    weights = [
        f"{name}{index}"
        for name in ("model.safetensors", "pytorch_model.bin")
        for index in ("", ".index.json")
    ]
    needs = (["config.json"], _TOKENIZER, weights)
    return all(any(any(folder.glob(pattern)) for pattern in one_of) for one_of in needs)


def _checksum(folder: Path) -> str:
    files = _wanted({file.name: 0 for file in folder.iterdir()})
    return _crc(tuple((folder / file, (folder / file).stat().st_mtime_ns) for file in files))


@cache
def _crc(files: tuple[tuple[Path, int], ...]) -> str:
    crc = 0
    for path, _changed in files:
        with path.open("rb") as content:
            while block := content.read(2**24):
                crc = zlib.crc32(block, crc)
    return f"{crc:08x}"
