"""The adjacency matrix of a batch of document graphs, as a list of its E entries.

Every edge carries a message each way, so it makes two entries. In a directed graph the two differ
in their `side`.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import torch
from torch import Tensor

from textgraph_core.arrays import Floats, Ints
from textgraph_core.builders.graph import Graph
from textgraph_core.models.ops.moving import move
from textgraph_core.models.ops.sparse import SparseMatrix, float_tensor

# A message is a node's own, or goes along its edge's arrow, or against it.
LOOP, ALONG, AGAINST = SIDES = range(3)


@dataclass(frozen=True)
class Links:
    """A on the host, before a batch is made. A model adds its loops and normalises it."""

    word_ids: Ints  # (n,) each node's place in the vocabulary
    receiver: Ints  # (E,)
    sender: Ints  # (E,)
    side: Ints  # (E,)
    relation: Ints  # (E,)
    given: Floats  # (E,) A's own entries: 1, unless a user's graph weighs its edges
    similarity: Floats  # (E,) the same, but the cosine in a kNN graph
    weight: Floats  # (E,) what the model makes of them
    formula: str = "A_ij"  # of `weight`, from sender j to receiver i

    @staticmethod
    def of(graph: Graph, word_ids: Ints) -> "Links":
        edges = graph.edges
        similarity = np.tile(edges.weight, 2)
        given = np.ones_like(similarity) if graph.weights_are_similarities else similarity
        return Links(
            word_ids[graph.nodes.word],
            receiver=np.concatenate([edges.target, edges.source], dtype=np.int32),
            sender=np.concatenate([edges.source, edges.target], dtype=np.int32),
            side=np.repeat(np.array([ALONG, AGAINST], np.int8), len(edges)),
            relation=np.tile(edges.relation, 2),
            given=given,
            similarity=similarity,
            weight=given,
        )

    @property
    def degree(self) -> Floats:
        """(n,) d_i, the sum of A's row i."""
        return np.bincount(self.receiver, self.given, len(self.word_ids)).astype(float)

    @property
    def neighbours(self) -> Ints:
        """(n,) how many messages each node receives."""
        return np.bincount(self.receiver, minlength=len(self.word_ids))

    def with_loops(self) -> "Links":
        """A + I."""
        return self._with_loops_on(np.arange(len(self.word_ids)))

    def with_loops_on_lone_nodes(self) -> "Links":
        return self._with_loops_on(np.flatnonzero(self.neighbours == 0))

    def normalised(self) -> "Links":
        """Â = D^-½ A D^-½."""
        d = self.degree
        return self.weighted(
            "A_ij / √(d_i d_j)", self.given / np.sqrt(d[self.receiver] * d[self.sender])
        )

    def weighted(self, formula: str, weight: Floats) -> "Links":
        return replace(self, formula=formula, weight=weight)

    def _with_loops_on(self, nodes: Ints) -> "Links":
        nodes, ones = nodes.astype(np.int32), np.ones(len(nodes), np.float32)
        return replace(
            self,
            receiver=np.r_[self.receiver, nodes],
            sender=np.r_[self.sender, nodes],
            side=np.r_[self.side, np.full(len(nodes), LOOP, np.int8)],
            relation=np.r_[self.relation, np.zeros(len(nodes), np.int16)],
            given=np.r_[self.given, ones],
            similarity=np.r_[self.similarity, ones],
            weight=np.r_[self.weight, ones],
        )


@dataclass(frozen=True)
class Adjacency:
    """`Links` in a batch: the weights are on the model's device, and the rest stays on the host."""

    word_ids: Ints  # (n,)
    receiver: Ints  # (E,)
    sender: Ints  # (E,)
    side: Ints  # (E,)
    relation: Ints  # (E,)
    given: Floats  # (E,)
    weight: Tensor  # (E,)
    formula: str
    # What operations have worked out from the arrays. Reweighted copies share it.
    worked_out: dict[str, Any] = field(default_factory=dict)

    @staticmethod
    def of(links: Links) -> "Adjacency":
        return Adjacency(
            links.word_ids.astype(np.int32),
            links.receiver,
            links.sender,
            links.side,
            links.relation,
            links.given,
            float_tensor(links.weight),
            links.formula,
        )

    @property
    def nodes(self) -> int:
        return len(self.word_ids)

    def once[T](self, name: str, work: Callable[[], T]) -> T:
        """The result of `work`, on this batch's device. Later epochs get the first one's."""
        if name not in self.worked_out:
            self.worked_out[name] = move(work(), self.weight.device)
        return self.worked_out[name]

    def times(self, factors: Tensor | None, shown_as: str | None = None) -> "Adjacency":
        """Each entry times its factor. `shown_as` is the new weights' formula."""
        if factors is None:
            return self
        return replace(self, weight=self.weight * factors, formula=shown_as or self.formula)

    def matrix(self, weight: Tensor) -> SparseMatrix:
        """(n, n) with `weight` in the places of A's entries."""
        shape = (self.nodes, self.nodes)
        layout = self.once("matrix", lambda: SparseMatrix.of(self.receiver, self.sender, shape))
        return replace(layout, weight=weight)

    def shares(self) -> Tensor:
        """(E,) weights that average what each node receives."""
        return self.once(
            "shares", lambda: float_tensor(1 / np.bincount(self.receiver)[self.receiver])
        )

    def neighbour_mean(self, x: Tensor) -> Tensor:
        """(n, d) the plain mean of x over each node's neighbours."""
        return self.matrix(self.shares()) @ x

    def roughness(self, h: Tensor) -> Tensor:
        """trace(Hᵀ(D − A)H) on the graph as given: the sum over its edges of A_ij ‖h_i − h_j‖²."""
        given = self.matrix(self.once("given", lambda: float_tensor(self.given)))
        degree = self.once("degree", lambda: given @ given.weight.new_ones(self.nodes, 1))
        return _Quadratic.apply(h, given, degree)


class _Quadratic(torch.autograd.Function):
    """trace(HᵀLH) for L = D − A. As L is symmetric, the gradient is 2LH, which is already there."""

    @staticmethod
    def forward(ctx: Any, h: Tensor, A: SparseMatrix, degree: Tensor) -> Tensor:
        ctx.minus_LH = (A @ h).addcmul_(degree.to(h.dtype), h, value=-1)
        return -(h * ctx.minus_LH).sum()

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, None, None]:
        return ctx.minus_LH * (-2 * gradient), None, None
