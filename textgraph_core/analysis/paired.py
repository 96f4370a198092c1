"""The gain in accuracy of one setting over another, with both documents and seeds as noise."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.special import stdtrit

from textgraph_core.arrays import Flags
from textgraph_core.translation import Phrase

Verdict = Literal["helps", "harms", "no-effect", "cannot-tell"]
NEGLIGIBLE = 0.01  # "no effect" needs the whole interval within this of zero


@dataclass(frozen=True)
class Gain:
    """A difference in accuracy, and its 95 % interval."""

    mean: float
    low: float
    high: float

    @property
    def verdict(self) -> Verdict:
        if self.low > 0:
            return "helps"
        if self.high < 0:
            return "harms"
        return "no-effect" if max(-self.low, self.high) <= NEGLIGIBLE else "cannot-tell"

    def describe(self) -> str:
        return Phrase(
            "{mean:+z.1f} points ({low:+.1f} to {high:+.1f})",
            mean=100 * self.mean,
            low=100 * self.low,
            high=100 * self.high,
        )


def paired_gain(right: Flags, other_right: Flags) -> Gain:
    """Both are (seeds, documents): whether the run of each seed is right on each document.

    It is a two-way analysis of variance. One seed says nothing of how seeds differ, so its
    interval holds every possible gain.
    """
    gain = right.astype(float) - other_right
    (seeds, documents), mean = gain.shape, float(gain.mean())
    if seeds < 2 or documents < 2:
        return Gain(mean, -1.0, 1.0)
    # One imagined win and one loss (Bonett and Price), or a few documents on which the two always
    # agree would prove that there is no difference.
    by_document = np.r_[gain.mean(axis=0), 1, -1]
    of_documents = by_document.var(ddof=1) / len(by_document)
    # Seeds differ partly by luck on single documents, which is counted above already.
    luck = gain - gain.mean(axis=0) - gain.mean(axis=1, keepdims=True) + mean
    explained = np.square(luck).sum() / ((seeds - 1) * (documents - 1)) / documents
    between_seeds = gain.mean(axis=1).var(ddof=1)
    of_seeds = max(between_seeds - explained, 0) / seeds
    # Each source has its own t, since a few seeds tell their spread only roughly.
    t_documents, t_seeds = stdtrit([documents + 1, seeds - 1], 0.975)
    half = float(np.sqrt(t_documents**2 * of_documents + t_seeds**2 * of_seeds))
    centre = float(by_document.mean())
    return Gain(mean, max(centre - half, -1.0), min(centre + half, 1.0))
