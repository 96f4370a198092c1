"""The sequences of a flat batch as padded blocks, for the operations that need them so.

Sequences of like length share a block. So one long text does not make all the others long.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from textgraph_core.arrays import Ints, rank_within
from textgraph_core.models.ops.node_batch import NodeBatch
from textgraph_core.models.ops.sparse import SparseMatrix


@dataclass(frozen=True)
class Padded:
    to_slots: SparseMatrix  # (slots of all blocks, n)
    filled: list[Tensor]  # for each block, (sequences, length): whether a slot holds a word
    last: SparseMatrix  # (sequences, n) picks the position that each one ends on

    @staticmethod
    def of(lengths: Ints, backwards: bool = False) -> "Padded":
        """`lengths` cut the batch's positions, in order, into sequences."""
        sequence = np.repeat(np.arange(len(lengths)), lengths)
        place = rank_within(sequence)
        if backwards:
            place = lengths[sequence] - 1 - place
        start, filled, slots = np.zeros_like(lengths), [], 0
        size_class = np.frexp(lengths)[1]  # the number of binary digits
        for one in np.unique(size_class[lengths > 0]):
            members = np.flatnonzero(size_class == one)
            longest = lengths[members].max()
            start[members] = slots + longest * np.arange(len(members))
            slots += longest * len(members)
            filled.append(torch.from_numpy(np.arange(longest) < lengths[members, None]))
        size, ends = len(sequence), np.flatnonzero(place == lengths[sequence] - 1)
        return Padded(
            SparseMatrix.of(start[sequence] + place, np.arange(size), (slots, size)),
            filled,
            SparseMatrix.of(sequence[ends], ends, (len(lengths), size)),
        )

    def map(self, function: Callable[[Tensor, Tensor], Tensor], x: Tensor, width: int) -> Tensor:
        """(n, width) `function` of each block, (sequences, length, d), and of its `filled`."""
        blocks = (self.to_slots @ x).split([filled.numel() for filled in self.filled])
        results = [
            function(block.unflatten(0, filled.shape), filled).reshape(-1, width)
            for block, filled in zip(blocks, self.filled, strict=True)
        ]
        return self.to_slots.T @ torch.cat([x.new_zeros(0, width), *results])


@dataclass(frozen=True, kw_only=True)
class PaddedBatch(NodeBatch):
    readings: list[Padded]  # one for each way in which the texts are read
