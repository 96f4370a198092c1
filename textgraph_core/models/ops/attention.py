"""Self-attention within passages of a flat batch, and the codes of positions in them."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from textgraph_core.arrays import rank_within
from textgraph_core.builders.graph import Edges
from textgraph_core.models.ops.dense import Dense
from textgraph_core.models.ops.node_batch import NodeBatch
from textgraph_core.models.ops.padding import Padded
from textgraph_core.models.ops.sparse import index_tensor

LONGEST_WAVE = 10_000  # in positions, over 2π
DRAWN_PER_WORD = 2


@dataclass(frozen=True, kw_only=True)
class PassageBatch(NodeBatch):
    passages: Padded
    place: Tensor  # (n,) each position's place in its passage

    @staticmethod
    def cutting(positions: NodeBatch, longest: int) -> "PassageBatch":
        place = rank_within(positions.node_document) % longest
        lengths = np.diff(np.r_[np.flatnonzero(place == 0), len(place)])
        return PassageBatch(
            **vars(positions), passages=Padded.of(lengths), place=index_tensor(place)
        )


def sinusoids(places: int, width: int) -> Tensor:
    """(places, width) sines and cosines of each place, at ever longer wavelengths."""
    column = torch.arange(width)
    angles = torch.arange(places)[:, None] / LONGEST_WAVE ** (column // 2 * 2 / width)
    return torch.where(column % 2 == 0, angles.sin(), angles.cos())


class SelfAttention(nn.Module):
    """softmax(QKᵀ / √d_k) V in each head, with the heads side by side, times W_O."""

    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads, self.inner = heads, heads * max(width // heads, 1)
        self.project = Dense(width, 3 * self.inner)  # W_Q, W_K and W_V
        self.join = Dense(self.inner, width)  # W_O

    def forward(self, texts: PassageBatch, h: Tensor) -> Tensor:
        def attend(block: Tensor, filled: Tensor) -> Tensor:
            heard = F.scaled_dot_product_attention(*self._by_head(block), filled[:, None, None])
            return heard.transpose(1, 2)

        return self.join(texts.passages.map(attend, self.project(h), self.inner))

    def strongest(self, texts: PassageBatch, h: Tensor) -> Edges:
        """To each position, from the few others that it attends to most over all heads."""

        def top(block: Tensor, filled: Tensor) -> Tensor:
            q, k, _ = self._by_head(block)
            scores = (q @ k.mT / q.shape[-1] ** 0.5).masked_fill(~filled[:, None, None], -torch.inf)
            shares = scores.softmax(dim=-1).mean(dim=1) * (1 - torch.eye(filled.shape[1]))
            return torch.cat(F.pad(shares, (0, DRAWN_PER_WORD)).topk(DRAWN_PER_WORD), dim=-1)

        found = texts.passages.map(top, self.project(h), 2 * DRAWN_PER_WORD).numpy()
        share, place = np.split(found, 2, axis=1)
        listener, rank = np.nonzero(share)
        heard = listener - texts.place.numpy()[listener] + place[listener, rank].astype(np.int64)
        return Edges.of(heard, listener, weight=share[listener, rank])

    def _by_head(self, block: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Q, K and V, each (passages, heads, length, d_k)."""
        q, k, v = block.unflatten(2, (3, self.heads, -1)).permute(2, 0, 3, 1, 4)
        return q, k, v
