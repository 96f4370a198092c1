"""Every model on the GPU, beside the CPU. It needs no network, no Streamlit and no other data."""

import argparse
import copy
import sys
import tempfile
import traceback
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from unittest.mock import patch

import torch

from textgraph_core import Request, TextGraphError, load_dataset, train
from textgraph_core.data.dataset import Dataset
from textgraph_core.models import MODELS
from textgraph_core.models.ops.moving import move
from textgraph_core.recipes.training import GradientSettings
from textgraph_core.runs.records import Epoch, Value
from textgraph_core.runs.run import Run
from textgraph_core.trainers import batches, checkpoints
from textgraph_core.trainers.devices import choose_device
from textgraph_core.trainers.monitor import Monitor
from textgraph_core.trainers.preparation import set_up

TRAINED = [name for name, entry in MODELS.items() if issubclass(entry.settings, GradientSettings)]
VARIANTS: list[tuple[str, str, dict[str, Value]]] = [
    *((model, "sample-news", {}) for model in TRAINED),
    *((model, "sample-chinese", {}) for model in ("texting", "pdgcn", "textgcn")),  # with pieces
    ("textlevel", "puzzle-order", {"directed": True}),
]
FEW_EPOCHS: dict[str, Value] = {"epochs": 4}
# A GPU adds in another order, and cuDNN rounds to 10 bits. It also draws other random numbers, so
# two runs differ as two seeds do.
LOGIT_TOLERANCE, ACCURACY_TOLERANCE = 0.01, 0.1


class _Killed(BaseException):
    pass


class _Watcher(Monitor):
    def __init__(self, folder: Path, last_epoch: int | None = None) -> None:
        super().__init__(folder)
        self.last_epoch, self.counts = last_epoch, list[int]()

    def epochs(self, history: list[Epoch], planned: int) -> None:
        self.counts.append(len(history))
        if len(history) == self.last_epoch:
            raise _Killed


def _request(model: str, device: str, settings: dict[str, Value] | None = None) -> Request:
    offline: dict[str, Value] = {"parses": "off"} if model == "tensorgcn" else {}
    chosen = offline | (FEW_EPOCHS if settings is None else settings)
    return Request(model=model, settings=chosen, device=device, calibrate=False)


def same_logits(dataset: Dataset, run: Run, gpu: str) -> float:
    """From the same weights, with the graphs that only training holds."""
    settings = run.predictor.lead.model.settings
    classifier, _, validation = set_up(run.info.model, settings, dataset, seed=0)
    batch = classifier.model.batch(validation.documents)
    answers = []
    for device in ("cpu", gpu):
        model = move(copy.deepcopy(classifier.model), device).eval()
        with torch.no_grad():
            model.settle()
            answers.append(model(move(batch, device)).logits.cpu())
    gap = float((answers[0] - answers[1]).abs().max() / answers[0].abs().max().clamp(min=1e-9))
    assert gap <= LOGIT_TOLERANCE, f"the logits differ by {gap:.1%}"
    return gap


def compare(model: str, data: str, settings: dict[str, Value], gpu: str) -> str:
    dataset = load_dataset(data)
    on_cpu, on_gpu = (train(dataset, _request(model, device, settings)) for device in ("cpu", gpu))
    ours, theirs = (run.info.scores.accuracy for run in (on_cpu, on_gpu))
    assert theirs >= ours - ACCURACY_TOLERANCE, f"{theirs:.1%} against the CPU's {ours:.1%}"
    with tempfile.TemporaryDirectory() as folder:
        on_gpu.save(Path(folder, "run"))
        texts = dataset.frame.text[on_gpu.probabilities.index].tolist()
        again = Run.load(Path(folder, "run")).predictor.probabilities(texts)
    assert abs(again - on_gpu.probabilities.to_numpy()).max() < 1e-4, "the saved run differs"
    slow, fast = (min(epoch.seconds for epoch in run.info.history) for run in (on_cpu, on_gpu))
    return (
        f"accuracy {ours:.1%} / {theirs:.1%}, an epoch {slow:.3f} / {fast:.3f} s, "
        f"logits within {same_logits(dataset, on_cpu, gpu):.0e}"
    )


def resume(model: str, first: str, second: str) -> str:
    dataset = load_dataset("sample-reviews")
    with (
        tempfile.TemporaryDirectory() as folder,
        patch.multiple(checkpoints, MIN_SECONDS=0, MAX_OVERHEAD=float("inf")),
    ):
        try:
            train(dataset, _request(model, first), _Watcher(Path(folder), last_epoch=2))
        except _Killed:
            run = train(dataset, _request(model, second), watcher := _Watcher(Path(folder)))
    assert watcher.counts[0] == 2, "it started afresh"
    before, after = (epoch.loss for epoch in (run.info.history[0], run.info.history[2]))
    assert after < before, "it lost what it had learned"
    return f"loss {before:.3f}, then {after:.3f}"


def stream(gpu: str) -> str:
    dataset, request = load_dataset("sample-reviews"), _request("textlevel", gpu)
    kept = train(dataset, request).info
    with patch.object(batches, "budget", lambda _: 0):
        streamed = train(dataset, request).info
    assert abs(kept.scores.accuracy - streamed.scores.accuracy) < 0.02
    return f"{kept.seconds:.1f} s with the batches kept, {streamed.seconds:.1f} s with none"


def long_texts(model: str, gpu: str) -> str:
    """For the timing alone: the news, each text five times over."""
    news = load_dataset("sample-news")
    dataset = replace(news, frame=news.frame.assign(text=(news.frame.text + " ") * 5))
    runs = (train(dataset, _request(model, device)) for device in ("cpu", gpu))
    slow, fast = (min(epoch.seconds for epoch in run.info.history) for run in runs)
    return f"an epoch {slow:.3f} / {fast:.3f} s"


def checks(gpu: str) -> Iterator[tuple[str, Callable[[], str]]]:
    for model, data, settings in VARIANTS:
        yield f"{model} on {data}", partial(compare, model, data, settings, gpu)
    for model in ("textlevel", "texting", "pdgcn"):
        yield f"{model} on long texts", partial(long_texts, model, gpu)
    for model in ("textlevel", "lstm"):
        for first, second in ((gpu, "cpu"), ("cpu", gpu)):
            yield f"{model} from {first} to {second}", partial(resume, model, first, second)
    yield "streamed batches", partial(stream, gpu)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    usual = "mps" if torch.backends.mps.is_available() else "cuda"
    parser.add_argument("--device", default=usual, help="cpu tries the check itself")
    gpu = parser.parse_args().device
    try:
        print(f"torch {torch.__version__}. {choose_device(gpu).reason} Pairs are CPU / {gpu}.")
    except TextGraphError as error:
        sys.exit(str(error))
    failed = 0
    for title, check in checks(gpu):
        try:
            print(f"{title:<32}{check()}", flush=True)
        except Exception:
            failed += 1
            print(f"{title:<32}FAILED\n{traceback.format_exc()}", flush=True)
    print(f"{failed} checks failed." if failed else "All checks passed.")
    sys.exit(bool(failed))


if __name__ == "__main__":
    main()
