"""Choosing where to train. A GPU is taken only once it has done some of the real work."""

import shutil
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache

import torch

from textgraph_core.errors import TextGraphError
from textgraph_core.translation import Phrase, sentences

DEVICES = ("auto", "cpu", "cuda", "mps")
# Sets a little of the job up on a device. The function that it returns does it, to its end.
Trial = Callable[[str], Callable[[], object]]


@dataclass(frozen=True)
class DeviceChoice:
    name: str
    reason: str


@dataclass(frozen=True)
class Obstacle:
    cause: str
    remedy: str = ""


def choose_device(requested: str, trial: Trial | None = None) -> DeviceChoice:
    """Without a `trial`, this is what a job will try first."""
    if requested not in DEVICES:
        raise TextGraphError("The device must be one of: {names}.", names=", ".join(DEVICES))
    if requested == "cpu":
        return DeviceChoice("cpu", Phrase("The CPU, as requested."))
    own_gpu = "mps" if torch.backends.mps.is_available() else "cuda"
    gpu = own_gpu if requested == "auto" else requested
    obstacle = _cuda_obstacle() if gpu == "cuda" else _mps_obstacle()
    if trial and not obstacle:
        obstacle = _tried(gpu, trial, must_win=requested == "auto" and gpu == "mps")
    if not obstacle:
        return DeviceChoice(gpu, _about(gpu, is_settled=bool(trial) or requested == gpu))
    if requested == "auto":
        why = Phrase("The CPU, because {reason!s}.", reason=obstacle.cause)
        return DeviceChoice("cpu", sentences(why, obstacle.remedy))
    why = Phrase(
        "The device {requested} is not available: {reason!s}.", requested=gpu, reason=obstacle.cause
    )
    raise TextGraphError(sentences(why, obstacle.remedy))


def _about(gpu: str, is_settled: bool) -> str:
    if gpu == "cuda":
        return Phrase("The NVIDIA GPU that was found: {name}.", name=torch.cuda.get_device_name())
    if is_settled:
        return Phrase("Apple's GPU.")
    return Phrase("Apple's GPU if it is faster in a trial, else the CPU.")


def _mps_obstacle() -> Obstacle | None:
    return None if torch.backends.mps.is_available() else Obstacle(Phrase("no GPU was found"))


@cache  # torch gives its reason only once, as a warning
def _cuda_obstacle() -> Obstacle | None:
    if not torch.backends.cuda.is_built():
        remedy = Phrase(
            "This computer has an NVIDIA driver: install torch's CUDA build, from pytorch.org."
        )
        return Obstacle(
            Phrase("this build of torch has no GPU to use"),
            remedy * bool(shutil.which("nvidia-smi")),
        )
    with warnings.catch_warnings(record=True) as said:
        warnings.simplefilter("always")
        if torch.cuda.is_available():
            return _missing_kernels()
    if not said:
        return Obstacle(Phrase("no GPU was found"))
    return Obstacle(
        Phrase("CUDA did not start ({reason})", reason=_first_sentence(said[0].message)),
        Phrase(
            "Update NVIDIA's driver, or install torch's build for an older CUDA, from pytorch.org."
        ),
    )


def _missing_kernels() -> Obstacle | None:
    """A card that is older than every one that this build was compiled for."""
    built_for = [int(name[3:].rstrip("af")) for name in torch.cuda.get_arch_list() if "sm_" in name]
    major, minor = torch.cuda.get_device_capability()
    if 10 * major + minor >= min(built_for, default=0):
        return None
    return Obstacle(
        Phrase("this build of torch is too new for the {name}", name=torch.cuda.get_device_name()),
        Phrase("Install torch 2.14's build for CUDA 12.6, from pytorch.org."),
    )


def _tried(gpu: str, trial: Trial, must_win: bool) -> Obstacle | None:
    try:
        seconds = _seconds(trial(gpu))
    except (RuntimeError, TypeError) as error:  # a kernel or a type that it lacks, or no memory
        remedy = Phrase("Install torch's build for a newer CUDA, from pytorch.org.")
        return Obstacle(
            Phrase("a trial on the GPU failed ({reason})", reason=_first_sentence(error)),
            remedy * ("no kernel image" in str(error)),
        )
    if must_win and (ratio := seconds / _seconds(trial("cpu"))) >= 1:
        return Obstacle(
            Phrase("Apple's GPU took {ratio:.1f} times as long in a trial", ratio=ratio)
        )
    return None


def _seconds(work: Callable[[], object]) -> float:
    work()  # the first time loads the kernels
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def _first_sentence(message: object) -> str:
    return str(message).strip().partition("\n")[0].partition(". ")[0].rstrip(".")


@contextmanager
def seeded(seed: int, device: str = "cpu") -> Iterator[None]:
    """Draw random numbers from `seed`, and afterwards give the caller's generators back."""
    gpu = device if device in ("cuda", "mps") else None
    with torch.random.fork_rng([device] if gpu else [], device_type=gpu or "cpu"):
        torch.default_generator.manual_seed(seed)
        if gpu:
            torch.get_device_module(gpu).manual_seed(seed)
        yield
