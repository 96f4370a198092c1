"""Choosing where to train, and moving things there."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import torch

from textgraph_core.errors import TextGraphError
from textgraph_core.translation import Phrase

DEVICES = ("auto", "cpu", "cuda", "mps")


@dataclass(frozen=True)
class DeviceChoice:
    name: str
    reason: str


def choose_device(requested: str, trial_step: Callable[[str], None] | None = None) -> DeviceChoice:
    """CUDA if there is one, then Apple's GPU if `trial_step` succeeds there, then the CPU."""
    if requested not in DEVICES:
        raise TextGraphError("The device must be one of: {names}.", names=", ".join(DEVICES))
    if requested == "cpu":
        return DeviceChoice("cpu", Phrase("The CPU, as requested."))
    if requested in ("auto", "cuda") and torch.cuda.is_available():
        return DeviceChoice(
            "cuda",
            Phrase(
                "The NVIDIA GPU that was found: {name}.",
                name=torch.cuda.get_device_name(),
            ),
        )
    if requested in ("auto", "mps") and torch.backends.mps.is_available():
        if trial_step is None:
            return DeviceChoice(
                "mps", Phrase("Apple's GPU if a trial step succeeds there, else the CPU.")
            )
        try:
            trial_step("mps")
        except (RuntimeError, TypeError) as error:  # an operation or type that it lacks
            failure = Phrase(
                "a trial step on Apple's GPU failed ({reason})",
                reason=str(error).partition(".")[0],
            )
            if requested == "mps":
                raise TextGraphError("Use the CPU: {reason!s}.", reason=failure) from error
            return DeviceChoice("cpu", Phrase("The CPU, because {reason!s}.", reason=failure))
        return DeviceChoice("mps", Phrase("Apple's GPU, where a trial step succeeded."))
    absent = (
        Phrase("no GPU was found")
        if torch.version.cuda
        else Phrase("this build of torch has no GPU to use")
    )
    if requested != "auto":
        raise TextGraphError(
            "The device {requested} is not available: {reason!s}.",
            requested=requested,
            reason=absent,
        )
    return DeviceChoice("cpu", Phrase("The CPU, because {reason!s}.", reason=absent))


@contextmanager
def seeded(seed: int, device: str = "cpu") -> Iterator[None]:
    """Draw random numbers from `seed`, and afterwards give the caller's generators back."""
    gpu = device if device in ("cuda", "mps") else None
    with torch.random.fork_rng([device] if gpu else [], device_type=gpu or "cpu"):
        torch.default_generator.manual_seed(seed)
        if gpu:
            torch.get_device_module(gpu).manual_seed(seed)
        yield
