"""The training losses, and the choice between them."""

from collections.abc import Callable
from functools import partial

import torch
from torch import Tensor
from torch.nn import functional as F

from textgraph_core.recipes.training import HINGE_MARGIN, RIGHT_LABEL_WEIGHT, GradientSettings


def choose_loss(
    settings: GradientSettings, documents: int, labels: int, steps: int
) -> Callable[[Tensor, Tensor], Tensor]:
    if settings.takes_hinge(labels, steps):
        return squared_hinge
    return partial(F.cross_entropy, label_smoothing=settings.smoothing_for(documents))


def squared_hinge(logits: Tensor, targets: Tensor) -> Tensor:
    """A linear SVM's loss, one label against the rest. A wrong label is free up to logit 0."""
    right = torch.zeros_like(logits).scatter_(1, targets[:, None], 1.0)
    shortfall = (1 - (2 * right - 1) * (logits / HINGE_MARGIN - 1)).relu()
    return (shortfall.square() * (1 + (RIGHT_LABEL_WEIGHT - 1) * right)).sum(dim=1).mean()
