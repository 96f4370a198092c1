"""Temperature scaling, and the validation error by which epochs are compared."""

import torch
from torch import Tensor
from torch.nn import functional as F

# With fewer validation documents, a fitted temperature drives every answer towards 100 %.
MIN_DOCUMENTS = 200
LOWEST, HIGHEST = 0.2, 8.0


def fit_temperature(logits: Tensor, targets: Tensor) -> float:
    """The bounded temperature with the lowest validation loss, or 1 if there is too little data."""
    if len(targets) < MIN_DOCUMENTS:
        return 1.0
    # The loss is convex in 1 / temperature, so bisection on its slope finds the minimum.
    low, high = 1 / HIGHEST, 1 / LOWEST
    given = logits.gather(1, targets[:, None]).sum()
    for _ in range(12):
        middle = (low * high) ** 0.5
        rising = (torch.softmax(middle * logits, dim=1) * logits).sum() > given
        low, high = (low, middle) if rising else (middle, high)
    return float((low * high) ** -0.5)


def brier_score(logits: Tensor, targets: Tensor) -> float:
    """The mean squared error of the probabilities.

    It follows accuracy closely, but moves smoothly on a small validation split. Unlike the loss, it
    is not ruled by a few confident mistakes.
    """
    error = logits.softmax(dim=1) - F.one_hot(targets, logits.shape[1])
    return float(error.square().sum(dim=1).mean())
