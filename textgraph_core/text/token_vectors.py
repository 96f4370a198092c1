"""A vector for each token of a corpus, as an encoder gives them."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from textgraph_core.arrays import Floats, Ints


@dataclass(frozen=True)
class TokenVectors:
    """Rows go by `Corpus.source_token`, so all that is taken from a corpus shares them."""

    table: Ints  # (T, D) int8
    scales: Floats  # (T,) turn a row back into floats

    def sums(self, tokens: Ints, groups: Ints, weights: Floats, size: int) -> Floats:
        """(size, D) the weighted sum of each group's tokens."""
        entries = (weights * self.scales[tokens], (groups, np.arange(len(tokens))))
        summing = sparse.csr_array(entries, (size, len(tokens)), dtype=np.float32)
        return summing @ self.table[tokens].astype(np.float32)
