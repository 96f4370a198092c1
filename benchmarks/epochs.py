"""Seconds per training epoch, ours beside PyTorch Geometric's, taking turns in one process."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import torch
from torch.nn import functional as F

from benchmarks import report
from benchmarks.peers import PEERS
from textgraph_core.data.dataset import Dataset
from textgraph_core.features.precision import has_bfloat16
from textgraph_core.models import entry_of
from textgraph_core.models.base import AnyModel, Batch
from textgraph_core.process import own_process
from textgraph_core.trainers.preparation import set_up
from textgraph_core.trainers.steps import GradientSteps

DATASETS = {"r8": "R8", "mr": "MR", "20ng": "20NG"}
ROUNDS = 3


@torch.no_grad()
def check_same_function(ours: AnyModel, peer: Any, batch: Batch) -> None:
    ours.eval().settle()
    theirs, _ = peer.eval()(peer.collate(batch, ours))
    torch.testing.assert_close(theirs, ours(batch).logits, atol=1e-3, rtol=1e-3)
    peer.train()


def measure(name: str, dataset: Dataset, device: str) -> dict[tuple[str, bool], float]:
    """By whose epoch it is, and whether bfloat16 is allowed."""
    classifier, data, _ = set_up(name, entry_of(name).settings(), dataset, seed=0)
    model = classifier.model
    ours = GradientSteps(model, data, "cpu", seed=0, epochs=10)
    ours.run_epoch(0)  # some weights start at zero, which would hide a difference
    peer = PEERS[name](model)
    check_same_function(model, peer, ours.batches[0])
    batches = [peer.collate(batch, model).to(device) for batch in ours.batches]
    if device != "cpu":
        ours = GradientSteps(model, data, device, seed=0, epochs=10)
    optimiser = torch.optim.AdamW(peer.to(device).parameters(), fused=True)
    gains = ours.is_lowered

    def our_epoch(lowered: bool) -> float:
        ours.is_lowered = lowered and gains
        return ours.run_epoch(1)

    def their_epoch(lowered: bool) -> float:
        for batch, targets in zip(batches, ours.targets, strict=True):
            with torch.autocast(device, torch.bfloat16, enabled=lowered):
                logits, penalty = peer(batch)
            loss = F.cross_entropy(logits.float(), targets) + penalty
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
        return float(loss.detach())  # waits for the device

    epochs: dict[tuple[str, bool], Callable[[], float]] = {
        (whose, lowered): partial(epoch, lowered)
        for lowered in sorted({False, has_bfloat16(device)})
        for whose, epoch in (("ours", our_epoch), ("peer", their_epoch))
    }
    rounds = [
        {key: report.seconds_of(epoch) for key, epoch in epochs.items()} for _ in range(ROUNDS)
    ]
    return {key: min(one[key] for one in rounds) for key in epochs}


def cells(seconds: dict[tuple[str, bool], float]) -> list[str]:
    """The peer takes whichever precision is faster for it."""
    can_lower = ("ours", True) in seconds
    ours, theirs = (
        seconds["ours", can_lower],
        min(seconds["peer", can_lower], seconds["peer", False]),
    )
    plain = [f"{seconds['peer', False] / seconds['ours', False]:.1f} ×"] * can_lower
    both = " / ".join(f"{one:#.2g}".rstrip(".") for one in (ours, theirs))
    return [both, f"**{theirs / ours:.1f} ×**", *plain]


def main() -> None:
    parser = report.parser(__doc__)
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--models", nargs="+", default=PEERS, help="the others' cells are kept")
    parser.add_argument("--datasets", nargs="+", default=DATASETS, help="likewise")
    options = parser.parse_args()
    can_lower = has_bfloat16(options.device)
    columns = ["ours / peer", "ratio", *["in float32"] * can_lower]

    def row(name: str) -> Iterator[str | None]:
        for data in DATASETS:
            if name in options.models and data in options.datasets:
                yield from cells(measure(name, report.dataset(data, options.data), options.device))
            else:
                yield from [None] * len(columns)

    header = ["Model", *(f"{title}: {one}" for title in DATASETS.values() for one in columns)]
    table = f"epochs-{options.device}" + "-float32" * (not can_lower)
    report.write_table(table, header, ([f"`{m}`", *row(m)] for m in PEERS))


if __name__ == "__main__":
    with own_process():
        main()
