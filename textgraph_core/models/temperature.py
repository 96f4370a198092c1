"""Temperature scaling: one number that divides the logits, so that 90 % is right 9 times in 10."""

import math

import torch
from torch import Tensor
from torch.nn import functional as F

LOWEST, HIGHEST = 0.2, 30.0
# Answers on unseen documents. This many tell the accuracy to about three points.
ENOUGH_ANSWERS = 200


def fit_temperature(logits: Tensor, targets: Tensor) -> float:
    """The temperature with the lowest cross-entropy, on documents that the model never saw.

    `logits` is (documents, labels), or (members, documents, labels) for an ensemble.
    """
    from scipy.optimize import minimize_scalar

    members = logits.reshape(-1, *logits.shape[-2:])
    documents, labels = members.shape[1:]
    # Laplace's rule: n right answers in a row justify (n + 1) / (n + 2), not certainty.
    doubt = labels / (labels - 1) / (documents + 2)

    def loss(log_temperature: float) -> float:
        votes = (members / math.exp(log_temperature)).log_softmax(dim=2)
        return float(F.cross_entropy(torch.logsumexp(votes, dim=0), targets, label_smoothing=doubt))

    bounds = (math.log(LOWEST), math.log(HIGHEST))
    return math.exp(minimize_scalar(loss, bounds=bounds, options={"xatol": 1e-3}).x)
