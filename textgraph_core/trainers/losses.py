"""The training losses, and the choice between them."""

from collections.abc import Callable
from functools import partial

import torch
from torch import Tensor
from torch.nn import functional as F

from textgraph_core.models.base import GradientSettings, TrainingData

HINGE_LABELS = range(3, 61)  # with more, the many wrong labels drown out the right one
HINGE_FROM = 50  # training steps; in fewer, the cross-entropy gets further
HINGE_MARGIN = 3.0  # in logits, so that a softmax of them is roughly calibrated
RIGHT_LABEL_WEIGHT = 2.0  # in the hinge, where it stands alone against all the wrong ones
SMOOTHING = 0.1
SMOOTHING_FROM = 1800  # training documents; it was only tuned on more


def choose_loss(
    settings: GradientSettings, data: TrainingData, labels: int, steps: int
) -> Callable[[Tensor, Tensor], Tensor]:
    suits_hinge = labels in HINGE_LABELS and steps >= HINGE_FROM
    if settings.loss == "hinge" or (settings.loss == "auto" and suits_hinge):
        return squared_hinge
    smoothing = settings.label_smoothing
    if smoothing < 0:
        smoothing = SMOOTHING if len(data.documents) >= SMOOTHING_FROM else 0.0
    return partial(F.cross_entropy, label_smoothing=smoothing)


def squared_hinge(logits: Tensor, targets: Tensor) -> Tensor:
    """A linear SVM's loss, one label against the rest. A wrong label is free up to logit 0."""
    right = torch.zeros_like(logits).scatter_(1, targets[:, None], 1.0)
    shortfall = (1 - (2 * right - 1) * (logits / HINGE_MARGIN - 1)).relu()
    return (shortfall.square() * (1 + (RIGHT_LABEL_WEIGHT - 1) * right)).sum(dim=1).mean()
