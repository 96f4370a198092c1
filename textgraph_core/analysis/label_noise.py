"""How many labels are wrong, and which.

A given label is taken to be the true one, except that with chance ε it was swapped for any other,
and that a few labels are often mistaken for one certain other. The rates are fitted by likelihood,
and Bayes' rule then gives each document's chance of a wrong label.
"""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from textgraph_core.arrays import Floats, Ints

Pair = tuple[int, int]  # (the true label, the one given instead)
MOST_WRONG = 0.45  # as a share; at a half, right and wrong would change places
TRIED_PAIRS = 6
# For speed, rates are fitted on this many rows, and a softmax is summed over this many labels.
FITTED_ROWS, LIKELIEST = 4000, 24


@dataclass(frozen=True)
class _Documents:
    logits: Floats  # (n, L) less each row's largest
    largest: Floats  # (n, ≤ LIKELIEST)
    given: Ints  # (n,)

    @staticmethod
    def of(logits: Floats, given: Ints) -> "_Documents":
        logits = logits - logits.max(axis=1, keepdims=True)
        return _Documents(logits, np.sort(logits, axis=1)[:, -LIKELIEST:], given)

    def chances(self, guess: Floats, pairs: list[Pair]) -> tuple[Floats, Floats]:
        """The chance of each given label by being the true one, and by being swapped in."""
        sharpness, swapped, rates = np.exp(guess[0]), guess[1], guess[2:]
        total = np.exp(sharpness * self.largest).sum(axis=1)
        own = np.exp(sharpness * self.logits[np.arange(len(total)), self.given]) / total
        kept, wrong = 1 - swapped, swapped * (1 - own) / (self.logits.shape[1] - 1)
        for (true, said), rate in zip(pairs, rates, strict=True):
            kept = kept - rate * (self.given == true)
            belief = np.exp(sharpness * self.logits[:, true]) / total
            wrong = wrong + rate * (self.given == said) * belief
        return own * np.maximum(kept, 1e-9), wrong


def chance_of_wrong(logits: Floats, given: Ints) -> Floats:
    """(n,) from (n, L) logits of a model that did not train on these documents."""
    step = 1 + len(given) // FITTED_ROWS
    some = _Documents.of(logits[::step], given[::step])
    pairs: list[Pair] = []
    guess, loss = _fitted(some, pairs, [1.0, 0.05])
    for pair in _one_sided_pairs(logits.argmax(axis=1), given):
        trial, trial_loss = _fitted(some, [*pairs, pair], [1.0, *guess[1:], 0.1])
        # A pair must earn its place, or the model's own confusions would pass for wrong labels.
        if loss - trial_loss > np.log(len(some.given)):
            pairs, guess, loss = [*pairs, pair], trial, trial_loss
    right, wrong = _Documents.of(logits, given).chances(guess, pairs)
    return wrong / (right + wrong)


def _fitted(documents: _Documents, pairs: list[Pair], start: list[float]) -> tuple[Floats, float]:
    """(log sharpness, ε, each pair's rate), and the negative log-likelihood."""
    from scipy.optimize import minimize

    def loss(guess: Floats) -> float:
        # One imagined wrong label keeps ε off zero, where no label could ever be doubted.
        evidence = np.log(np.add(*documents.chances(guess, pairs))).sum() + np.log(guess[1])
        return float(-evidence / len(documents.given))

    bounds = [(-3, 3), (1e-4, MOST_WRONG), *[(0, MOST_WRONG)] * len(pairs)]
    found = minimize(loss, start, bounds=bounds)
    return found.x, found.fun * len(documents.given)


def _one_sided_pairs(predicted: Ints, given: Ints) -> list[Pair]:
    """The disagreements that most outnumber their opposites."""
    counts = Counter(zip(predicted.tolist(), given.tolist(), strict=True))
    leads = Counter({(a, b): count - counts[b, a] for (a, b), count in counts.items() if a != b})
    return [pair for pair, _ in leads.most_common(TRIED_PAIRS)]
