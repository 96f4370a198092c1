"""One epoch of gradient steps."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor

from textgraph_core.features.gpu_cache import freeing
from textgraph_core.features.precision import has_bfloat16
from textgraph_core.models.base import AnyModel, TrainingData
from textgraph_core.models.ops.dropout import dropout
from textgraph_core.models.ops.moving import move
from textgraph_core.recipes.training import WARM_UP
from textgraph_core.trainers.batches import Batches
from textgraph_core.trainers.devices import seeded
from textgraph_core.trainers.losses import choose_loss
from textgraph_core.trainers.optimisers import Adam


class GradientSteps:
    """The batches are drawn once. Each epoch reorders them."""

    def __init__(
        self, model: AnyModel, data: TrainingData, device: str, seed: int, epochs: int
    ) -> None:
        self.model, self.device, self.seed, self.epochs = model, device, seed, epochs
        settings, size = model.settings, len(data.documents)
        order = np.random.default_rng(seed).permutation(size)
        parts = np.array_split(order, settings.steps_per_epoch(size))
        self.batches = Batches(model, map(data.documents.take, parts), device)
        self.targets = [torch.from_numpy(data.targets[rows]).to(device) for rows in parts]
        move(model, device)
        # A GPU is kept waiting by the host at these sizes, and would gain nothing.
        self.is_lowered = device == "cpu" and has_bfloat16(device) and settings.gains_by_bfloat16
        row_rate = settings.word_rate(model.shape.labels)
        self.optimiser = Adam(
            model, settings.learning_rate, row_rate, settings.weight_decay, settings.epsilon
        )
        self.criterion = choose_loss(settings, size, model.shape.labels, epochs * len(parts))

    def run_epoch(self, epoch: int, interrupted: Callable[[], bool] = lambda: False) -> float:
        """Train for epoch number `epoch`, counted from 0, and return its mean loss."""
        # Seeded by the epoch, so that a resumed job goes on exactly as the first would have.
        rng = np.random.default_rng([self.seed, epoch])
        self.model.train()
        losses = []
        with seeded(int(rng.integers(2**62)), self.device):
            for step, number in enumerate(freeing(rng.permutation(len(self.batches)), self.device)):
                loss = self.loss(number)
                loss.backward()
                progress = (epoch + (step + 0.5) / len(self.batches)) / self.epochs
                self.optimiser.step(*self._scales(progress))
                losses.append(loss.detach())
                if interrupted():
                    break
        return float(torch.stack(losses).mean())  # the epoch's only copy back to the host

    def loss(self, number: int) -> Tensor:
        batch, targets = self.batches[number], self.targets[number]
        if rate := self.model.settings.word_dropout:
            ones = torch.ones(len(batch.node_word), device=targets.device)
            batch = replace(batch, node_mask=dropout(ones, rate, training=True))
        with torch.autocast("cpu", torch.bfloat16, enabled=self.is_lowered):
            output = self.model(batch)
        total: Tensor = self.criterion(output.logits, targets) + output.penalty
        return total

    def _scales(self, progress: float) -> tuple[float, float]:
        """What multiplies the step size of the shared weights, and that of each word's own."""
        if self.model.settings.schedule == "constant":
            return 1.0, 1.0
        shared = min(progress / WARM_UP, (1 - progress) / (1 - WARM_UP))
        # Words start slowly. If they memorise their documents at once, the shared weights are left
        # with no error from which to learn what carries over to new words.
        return shared, 2 * progress * shared
