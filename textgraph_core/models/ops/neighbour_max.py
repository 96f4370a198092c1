"""The largest weighted message that each node receives, in each dimension, with no padding."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor

from textgraph_core.arrays import Ints, rank_within
from textgraph_core.models.ops.sparse import Layout, index_tensor


@dataclass(frozen=True)
class Inboxes:
    """E messages, arranged in rounds: every node's first message, then every node's second...

    With the nodes ranked by how many messages they get, each round belongs to a prefix of that
    ranking. So a round is one whole-array operation, however uneven the degrees are.
    """

    rounds: list[int]  # how many messages each round holds
    edge: Tensor  # (E,) which of the given edges each message travels along
    sender: Tensor  # (E,)
    by_sender: Layout
    ranked_nodes: Tensor  # (n,)
    rank: Tensor  # (n,)

    @staticmethod
    def of(receiver: Ints, sender: Ints, nodes: int, senders: int) -> "Inboxes":
        """Every node must receive at least one message."""
        ranked_nodes = np.argsort(-np.bincount(receiver, minlength=nodes), kind="stable")
        rank = np.argsort(ranked_nodes, kind="stable")
        by_receiver = Layout.of(rank[receiver], sender, nodes).entry.numpy()
        turn = rank_within(rank[receiver[by_receiver]])
        rounds = np.bincount(turn, minlength=1)
        edge = Layout.of(turn, by_receiver, len(rounds)).columns.numpy()
        return Inboxes(
            rounds.tolist(),
            index_tensor(edge),
            index_tensor(sender[edge]),
            Layout.of(sender[edge], np.arange(len(edge)), senders),
            index_tensor(ranked_nodes),
            index_tensor(rank),
        )


def neighbour_max(inboxes: Inboxes, weight: Tensor, x: Tensor) -> Tensor:
    """(n, d) out[i] = max over the edges j → i of weight · x[j]. Ties share the gradient."""
    largest: Tensor = _NeighbourMax.apply(inboxes, weight.index_select(0, inboxes.edge), x)
    return largest


class _NeighbourMax(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, inboxes: Inboxes, weight: Tensor, x: Tensor) -> Tensor:
        messages = x.index_select(0, inboxes.sender).mul_(weight[:, None])
        first, *later = messages.split(inboxes.rounds)
        largest = first.clone()
        for arrived in later:
            largest[: len(arrived)].clamp_min_(arrived)
        ctx.saved = (inboxes, weight, messages, largest)
        return largest.index_select(0, inboxes.rank)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[None, Tensor, Tensor]:
        inboxes, weight, messages, largest = ctx.saved
        del ctx.saved  # `messages` is overwritten below, so a second pass must fail
        rounds = messages.split(inboxes.rounds)
        winners = torch.zeros_like(largest)
        for arrived in rounds:
            winners[: len(arrived)] += arrived.eq_(largest[: len(arrived)])
        share = gradient.index_select(0, inboxes.ranked_nodes).div_(winners)
        for arrived in rounds:
            arrived.mul_(share[: len(arrived)])
        # A winning message is `largest`, so its sender's state is largest / weight.
        through = torch.cat([(won * largest[: len(won)]).sum(dim=1) for won in rounds])
        weight_gradient = torch.where(weight == 0, 0, through / weight)
        return None, weight_gradient, inboxes.by_sender.multiply(weight, messages)
