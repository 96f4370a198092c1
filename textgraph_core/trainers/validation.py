"""Scoring a model on the validation split while it is being fitted."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

import torch
from torch import Tensor
from torch.nn import functional as F

from textgraph_core.arrays import Ints
from textgraph_core.errors import TextGraphError
from textgraph_core.models.base import AnyModel, Batch, TrainingData
from textgraph_core.models.temperature import ENOUGH_ANSWERS, fit_temperature
from textgraph_core.runs.records import Candidate, Epoch, ValidationScore
from textgraph_core.text.vocabulary import Documents
from textgraph_core.trainers.devices import DeviceChoice
from textgraph_core.translation import Phrase

NO_EPOCH = Phrase("Stopped before the first epoch, so there is no run to keep.")


class StoppedError(TextGraphError):
    """The user stopped the job before there was anything to keep."""


@dataclass(frozen=True)
class Validation:
    documents: Documents
    targets: Ints

    @torch.no_grad()
    def score(self, model: AnyModel, batches: Iterable[Batch]) -> ValidationScore:
        """`batches` are of `documents`. It leaves the model settled."""
        model.eval().settle()
        targets = torch.from_numpy(self.targets)
        if not len(targets):
            return ValidationScore()
        logits = torch.cat([model(batch).logits for batch in batches]).cpu()
        if len(targets) >= ENOUGH_ANSWERS and logits.isfinite().all():
            logits = logits / fit_temperature(logits, targets)
        return ValidationScore(
            validation_accuracy=float((logits.argmax(dim=1) == targets).float().mean()),
            validation_error=_brier_score(logits, targets),
        )


@dataclass(frozen=True)
class Course:
    """How a model was fitted, and what validation chose."""

    device: DeviceChoice
    # Fits another model in the same way, with no validation, unless the function says to stop.
    repeat: Callable[[AnyModel, TrainingData, Callable[[], bool]], None]
    history: list[Epoch] = field(default_factory=list)
    best_epoch: int = 0
    candidates: list[Candidate] = field(default_factory=list)


def _brier_score(logits: Tensor, targets: Tensor) -> float:
    """The mean squared error of the probabilities.

    It follows accuracy closely, but moves smoothly on a small validation split. Unlike the loss, it
    is not ruled by a few confident mistakes.
    """
    error = logits.softmax(dim=1) - F.one_hot(targets, logits.shape[1])
    return float(error.square().sum(dim=1).mean())
