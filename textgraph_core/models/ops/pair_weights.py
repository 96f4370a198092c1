"""A trainable weight for each ordered pair of words, in a table of only the pairs that occur."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
import torch
from torch import Tensor, nn

from textgraph_core.arrays import Ints
from textgraph_core.models.ops.adjacency import Adjacency, Links
from textgraph_core.models.ops.sparse import float_tensor, index_tensor
from textgraph_core.models.ops.tables import RowTable
from textgraph_core.recipes.textlevel import TextLevelSettings
from textgraph_core.text.vocabulary import UNKNOWN

SHARED, SHARED_KEY = 0, -1  # the row and key of the one weight that all rare pairs share


class PairWeights(nn.Module):
    keys: Tensor  # sorted; the sender's id · N + the receiver's, after SHARED_KEY
    start: Tensor

    def __init__(self, words: int, settings: TextLevelSettings) -> None:
        """Weights start at 1 and are trained, or else they are fixed at their pair's PMI."""
        super().__init__()
        self.words, self.by_pmi = words, settings.edge_weights == "pmi"
        self.speed = settings.pair_speed  # multiplies the trained change, and so its step size
        self.register_buffer("keys", torch.tensor([SHARED_KEY]))
        self.register_buffer("start", torch.ones(1))
        self.change = RowTable(1, 1)

    def fit(self, graphs: Iterable[Links], min_count: int) -> None:
        """Give a weight of its own to each pair that `graphs` link at least `min_count` times."""
        keys = np.concatenate([self._keys_of(graph) for graph in graphs])
        keys, counts = np.unique(keys[keys != SHARED_KEY], return_counts=True)
        start = np.ones(len(keys))
        if self.by_pmi:
            sender, receiver = np.divmod(keys, self.words)
            expected = np.bincount(sender, counts)[sender] * np.bincount(receiver, counts)[receiver]
            pmi = np.log(counts * counts.sum() / expected).clip(min=0)
            start = np.where(sender == receiver, 1, pmi)
        self._keys_on_host = np.r_[SHARED_KEY, keys[counts >= min_count]]  # for a step on a GPU
        self.keys = torch.from_numpy(self._keys_on_host)
        self.start = float_tensor(np.r_[1, start[counts >= min_count]])
        self.change = RowTable(len(self.keys), 1)

    def forward(self, A: Adjacency) -> Tensor:
        """(E,) the weight of each entry's pair of words."""
        rows, row_of_entry = A.once("pairs", lambda: self.rows_of(A))
        weights = self.start[rows]
        if not self.by_pmi:
            weights = weights + self.speed * self.change(rows)[:, 0]
        return weights.index_select(0, row_of_entry)

    def rows_of(self, A: Adjacency) -> list[Tensor]:
        """The distinct rows of the table that A uses, and (E,) each entry's place among them."""
        key_of_entry, keys = pd.factorize(self._keys_of(A), sort=True)
        table = self.keys.numpy() if self.keys.is_cpu else self._keys_on_host
        found = np.searchsorted(table, keys).clip(max=len(table) - 1)
        has_own = (table[found] == keys) & (found != SHARED)
        of_key = np.cumsum(has_own) * has_own
        return [torch.from_numpy(np.r_[SHARED, found[has_own]]), index_tensor(of_key[key_of_entry])]

    def _keys_of(self, A: Links | Adjacency) -> Ints:
        # In place, as a very long text has millions of entries.
        ids, is_unknown = A.word_ids, A.word_ids == UNKNOWN
        keys = (ids.astype(np.int64) * self.words)[A.sender]
        keys += ids[A.receiver]
        keys[is_unknown[A.sender] | is_unknown[A.receiver]] = SHARED_KEY
        return keys
