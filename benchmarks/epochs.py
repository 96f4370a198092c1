"""Seconds per training epoch, ours beside PyTorch Geometric's, taking turns in one process."""

from statistics import median
from typing import Any

import torch
from torch import nn
from torch.nn import functional as F

from benchmarks import peers, report
from textgraph_core.data.dataset import Dataset
from textgraph_core.models import entry_of
from textgraph_core.trainers.preparation import set_up
from textgraph_core.trainers.steps import GradientSteps

MODELS = ("textlevel", "texting", "window-gcn", "knn-sgc", "textgcn", "pdgcn")
DATASETS = {"r8": "R8", "mr": "MR"}
ROUNDS = 3


def measure(name: str, dataset: Dataset, device: str) -> tuple[float, float]:
    classifier, data, _ = set_up(name, entry_of(name).settings(), dataset, seed=0)
    model = classifier.model
    on_host = GradientSteps(model, data, "cpu", seed=0, epochs=100)
    peer: nn.Module
    batches: list[Any] = list(on_host.batches)
    if name == "pdgcn":
        peer, batches = (
            peers.DensePDGCN(model),
            [peers.as_sparse_tensor(b.entries).to(device) for b in batches],
        )
    elif name == "textgcn":
        peer, batches = peers.TextGCNPeer(model, on_host.batches[0]), [None]
    else:
        peer = peers.PEERS[name](model, data.documents)
        batches = [peers.as_data(batch, model).to(device) for batch in batches]
    ours = on_host if device == "cpu" else GradientSteps(model, data, device, seed=0, epochs=100)
    optimiser = torch.optim.AdamW(
        [p for p in peer.to(device).parameters() if p.requires_grad], fused=True
    )

    def their_epoch() -> float:
        for batch, targets in zip(batches, ours.targets, strict=True):
            logits, penalty = peer(batch)
            loss = F.cross_entropy(logits, targets) + penalty
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
        return float(loss.detach())  # waits for the device

    rounds = [
        (report.seconds_of(lambda: ours.run_epoch(0)), report.seconds_of(their_epoch))
        for _ in range(ROUNDS + 1)
    ]
    our_seconds, their_seconds = map(
        median, zip(*rounds[1:], strict=True)
    )  # the first round warms up
    return our_seconds, their_seconds


def main() -> None:
    parser = report.parser(__doc__)
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--models", nargs="+", default=MODELS)
    options = parser.parse_args()
    rows = []
    for name in options.models:
        cells = [
            measure(name, report.dataset(data, options.data), options.device) for data in DATASETS
        ]
        rows.append(
            [
                f"`{name}`",
                *(
                    text
                    for ours, theirs in cells
                    for text in (f"{ours:.3f}", f"{theirs:.3f}", f"**{theirs / ours:.1f} ×**")
                ),
            ]
        )
    header = [
        "Model",
        *(text for title in DATASETS.values() for text in (f"{title}: ours", "peer", "ratio")),
    ]
    report.write_table(f"epochs-{options.device}", header, rows)


if __name__ == "__main__":
    main()
