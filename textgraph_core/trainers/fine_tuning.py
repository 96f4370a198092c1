"""Fine-tuning an encoder's top layers, before a graph model is trained on its features.

A linear layer over the mean of a passage's states stands in for the graph model, and is then
thrown away.
"""

from dataclasses import replace
from math import ceil
from typing import Any

import numpy as np
import torch
from torch import nn
from torch.nn import functional as F

from textgraph_core.arrays import Ints
from textgraph_core.data.downloading import Progress
from textgraph_core.errors import TextGraphError
from textgraph_core.features.encoder import Encoder
from textgraph_core.features.gpu_cache import freeing
from textgraph_core.features.precision import has_bfloat16
from textgraph_core.features.transformer import Transformer
from textgraph_core.trainers.devices import seeded

EPOCHS, BATCH, WARM_UP = 2, 32, 0.1
RATE, HEAD_RATE = 1e-4, 2e-3


def fine_tuned(
    encoder: Encoder,
    texts: list[str],
    targets: Ints,
    *,
    layers: int,
    seed: int,
    device: str,
    progress: Progress,
) -> Encoder:
    """Each passage of a long text is an example of that text's label."""
    transformer = Transformer(encoder.checkpoint.folder(), {})
    model, passages = transformer.model.to(device), transformer.passages(texts)
    top = _stack_of(transformer)[-layers:]
    model.requires_grad_(False)
    top.requires_grad_(True).train()
    labels, lengths = torch.from_numpy(targets[passages.text]), [len(p) for p in passages.ids]
    steps = EPOCHS * ceil(len(lengths) / BATCH)
    with seeded(seed, device):
        head = nn.Linear(transformer.hidden, int(targets.max()) + 1).to(device)
        groups: list[dict[str, Any]] = [
            {"params": top.parameters()},
            {"params": head.parameters(), "lr": HEAD_RATE},
        ]
        optimiser = torch.optim.AdamW(groups, lr=RATE, fused=True)
        schedule = torch.optim.lr_scheduler.LambdaLR(
            optimiser, lambda step: min((step + 1) / steps / WARM_UP, 1 - step / steps)
        )
        rng = np.random.default_rng(seed)
        batches = (b for _ in range(EPOCHS) for b in batches_by_length(lengths, rng))
        for step, batch in enumerate(freeing(batches, device)):
            progress(step / steps)
            with torch.autocast(device, torch.bfloat16, enabled=has_bfloat16(device)):
                states, real = transformer.layers([passages.ids[place] for place in batch])
            mean = (states[-1].float() * real[..., None]).sum(dim=1) / real.sum(1)[:, None].clamp(1)
            F.cross_entropy(head(mean), labels[batch].to(device)).backward()
            nn.utils.clip_grad_norm_(top.parameters(), 1.0)
            optimiser.step()
            optimiser.zero_grad()
            schedule.step()
    changed = ((name, value) for name, value in model.named_parameters() if value.requires_grad)
    return replace(encoder, tuned={name: value.detach().half().cpu() for name, value in changed})


def _stack_of(transformer: Transformer) -> nn.ModuleList:
    for module in transformer.model.modules():
        if isinstance(module, nn.ModuleList) and len(module) == transformer.depth:
            return module
    raise TextGraphError("This encoder's layers share their weights, so none can be tuned alone.")


def batches_by_length(lengths: list[int], rng: np.random.Generator) -> list[Ints]:
    """In random order, each of passages that are roughly as long as one another."""
    order = np.argsort(lengths * rng.uniform(0.8, 1.2, len(lengths)))
    batches = np.array_split(order, ceil(len(order) / BATCH))
    return [batches[place] for place in rng.permutation(len(batches))]
