"""The choice of device, with torch made to report each kind of computer."""

import warnings

import pytest
import torch

from textgraph_core import Request, TextGraphError, train
from textgraph_core.errors import describe_failure
from textgraph_core.features.gpu_cache import freeing
from textgraph_core.trainers import devices

OLD_DRIVER = (
    "CUDA initialization: The NVIDIA driver on your system is too old (found version 11040). "
    "Please update your GPU driver."
)
NO_KERNEL = "CUDA error: no kernel image is available for execution on the device\nSearch for it."


@pytest.fixture
def computer(monkeypatch):
    def having(card=None, built=True, warning=None, driver=False, apple=False):
        def is_available():
            if warning:
                warnings.warn(warning, stacklevel=1)
            return bool(card)

        monkeypatch.setattr(torch.backends.cuda, "is_built", lambda: built)
        monkeypatch.setattr(torch.backends.mps, "is_available", lambda: apple)
        monkeypatch.setattr(torch.cuda, "is_available", is_available)
        monkeypatch.setattr(torch.cuda, "get_arch_list", lambda: ["sm_75", "sm_90a", "compute_120"])
        monkeypatch.setattr(torch.cuda, "get_device_capability", lambda: card)
        monkeypatch.setattr(torch.cuda, "get_device_name", lambda: "Card")
        monkeypatch.setattr(devices.shutil, "which", lambda _: driver)
        devices._cuda_obstacle.cache_clear()

    yield having
    devices._cuda_obstacle.cache_clear()


@pytest.mark.parametrize(
    ("parts", "reason"),
    [
        ({}, "no GPU was found."),
        ({"built": False}, "this build of torch has no GPU to use."),
        ({"built": False, "driver": True}, "install torch's CUDA build, from pytorch.org."),
        (
            {"card": (6, 1)},
            "too new for the Card. Install torch 2.14's build for CUDA 12.6, from pytorch.org.",
        ),
        ({"card": (7, 0)}, "Install torch 2.14's build for CUDA 12.6, from pytorch.org."),
        ({"warning": OLD_DRIVER}, "too old (found version 11040)). Update NVIDIA's driver, or"),
    ],
)
def test_without_a_usable_gpu_it_says_why_and_what_to_do(computer, parts, reason):
    computer(**parts)
    choice = devices.choose_device("auto")
    assert choice.name == "cpu"
    assert reason in choice.reason
    assert ("pytorch.org" in choice.reason) == (parts not in ({}, {"built": False}))
    with pytest.raises(TextGraphError, match="cuda is not available") as refused:
        devices.choose_device("cuda")
    assert reason in str(refused.value)


def test_a_card_must_pass_a_trial(computer):
    def failing(_):
        raise RuntimeError(NO_KERNEL)

    computer(card=(7, 5))
    assert devices.choose_device("auto", lambda _: dict).name == "cuda"
    assert devices.choose_device("auto", failing).reason == (
        "The CPU, because a trial on the GPU failed (CUDA error: no kernel image is available for "
        "execution on the device). Install torch's build for a newer CUDA, from pytorch.org."
    )


def test_a_job_whose_trial_fails_trains_as_on_the_cpu(computer, toy, trained, monkeypatch):
    def no_memory(device):
        if device == "cuda":
            raise torch.OutOfMemoryError("CUDA out of memory. Tried to allocate 2 MiB")
        return 1e9

    expected = trained("texting").probabilities
    computer(card=(8, 6))
    monkeypatch.setattr("textgraph_core.trainers.batches.budget", no_memory)
    run = train(toy, Request(model="texting", settings={"epochs": 8}))
    assert run.info.device == "The CPU, because a trial on the GPU failed (CUDA out of memory)."
    assert run.probabilities.equals(expected)


@pytest.mark.parametrize(
    ("requested", "seconds", "chosen"),
    [("auto", 0.5, "mps"), ("auto", 3, "cpu"), ("mps", 3, "mps")],
)
def test_apples_gpu_must_beat_the_cpu(computer, monkeypatch, requested, seconds, chosen):
    computer(built=False, apple=True)
    monkeypatch.setattr(devices, "_seconds", lambda work: work())
    choice = devices.choose_device(requested, lambda on: lambda: seconds if on == "mps" else 1)
    assert choice.name == chosen
    assert ("3.0 times as long" in choice.reason) == (chosen == "cpu")


def test_apples_cache_is_freed_as_batches_pass(monkeypatch):
    seen, freed = [], []
    monkeypatch.setattr(torch.mps, "empty_cache", lambda: freed.append(len(seen)))
    seen.extend(freeing(range(40), "mps"))
    seen.extend(freeing(range(40), "cuda"))
    assert freed == [16, 32, 40]


@pytest.mark.parametrize(
    ("error", "start"),
    [
        (RuntimeError("DefaultCPUAllocator: not enough memory: you tried"), "Ran out of memory"),
        (RuntimeError("DefaultCPUAllocator: can't allocate memory"), "Ran out of memory"),
        (RuntimeError("bad allocation"), "Ran out of memory"),
        (RuntimeError("std::bad_alloc"), "Ran out of memory"),
        (RuntimeError("CUDA error: CUBLAS_STATUS_ALLOC_FAILED"), "Ran out of memory"),
        (RuntimeError("MPS backend out of memory"), "Ran out of memory"),
        (OSError("[WinError 1455] 页面文件太小，无法完成操作。"), "Ran out of memory"),
        (RuntimeError("I/O error: 磁盘空间不足。 (os error 112)"), "The disk is full"),
        (OSError("[WinError 145] The directory is not empty"), "A file could not"),
        (RuntimeError("Directory not empty (os error 39)"), "Something unexpected"),
    ],
)
def test_each_systems_words_for_no_room(error, start):
    assert describe_failure(error).startswith(start)
