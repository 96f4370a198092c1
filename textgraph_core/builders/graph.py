"""The nodes and edges of many document graphs, held flat."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from textgraph_core.arrays import Flags, Floats, Ints
from textgraph_core.text.corpus import Corpus


@dataclass(frozen=True)
class Nodes:
    """n nodes, in order of document and then of first occurrence."""

    word: Ints  # (n,) places in the corpus's `words`
    document: Ints  # (n,)
    position: Ints  # (n,) the node's first token
    of_token: Ints  # (T,) the node that each token belongs to

    def __len__(self) -> int:
        return len(self.word)

    @property
    def counts(self) -> Ints:
        """(n,) how many tokens each node stands for."""
        return np.bincount(self.of_token, minlength=len(self))


def position_nodes(corpus: Corpus) -> Nodes:
    """One node for each token."""
    positions = np.arange(len(corpus.tokens))
    return Nodes(corpus.tokens, corpus.token_document, positions, positions)


def word_nodes(corpus: Corpus) -> Nodes:
    """One node for each distinct word of each document."""
    # One plain sort, by word and then by position, is up to twice as fast as np.unique.
    size = max(len(corpus.tokens), 1)
    keys = corpus.tokens.astype(np.int64) * size + np.arange(len(corpus.tokens))
    word, position = np.divmod(np.sort(keys), size)
    document = corpus.token_document[position]
    opens = (np.diff(word, prepend=-1) != 0) | (np.diff(document, prepend=-1) != 0)
    is_first = np.zeros(len(keys), dtype=bool)
    is_first[position] = opens
    of_token = np.empty_like(position)
    of_token[position] = (np.cumsum(is_first) - 1)[position[opens]][np.cumsum(opens) - 1]
    first = np.flatnonzero(is_first)
    return Nodes(corpus.tokens[first], corpus.token_document[first], first, of_token)


@dataclass(frozen=True)
class Edges:
    """E undirected edges.

    `level` is the smallest window or k that includes an edge, and 0 for a hub edge. So the graph at
    a wide setting contains the graph at every narrower one, and a slider only has to filter.
    """

    source: Ints  # (E,)
    target: Ints  # (E,)
    weight: Floats  # (E,)
    level: Ints  # (E,)

    @classmethod
    def unweighted(cls, source: Ints, target: Ints, level: int) -> Self:
        ones = np.ones(len(source), dtype=np.float32)
        return cls(source, target, ones, np.full(len(source), level))

    @classmethod
    def join(cls, parts: list["Edges"]) -> Self:
        parts = [Edges.unweighted(np.arange(0), np.arange(0), 0), *parts]
        return cls(
            *(np.concatenate([vars(part)[name] for part in parts]) for name in vars(parts[0]))
        )

    def __len__(self) -> int:
        return len(self.source)

    def select(self, which: Ints | Flags) -> "Edges":
        return Edges(self.source[which], self.target[which], self.weight[which], self.level[which])

    def between(self, renumbered: Ints) -> "Edges":
        """The same edges, with node i called `renumbered[i]`."""
        return Edges(renumbered[self.source], renumbered[self.target], self.weight, self.level)

    def simplified(self) -> "Edges":
        """Each pair once, at its lowest level, with source < target and no loops."""
        low = np.minimum(self.source, self.target).astype(np.int64)
        high = np.maximum(self.source, self.target).astype(np.int64)
        pair = low * (high.max(initial=0) + 1) + high
        order = np.argsort(pair * (self.level.max(initial=0) + 1) + self.level)
        first = order[np.diff(pair[order], prepend=-1) != 0]
        return Edges(low, high, self.weight, self.level).select(first[low[first] != high[first]])


@dataclass(frozen=True)
class Graph:
    nodes: Nodes
    edges: Edges

    def directed(self) -> tuple[Ints, Ints, Floats]:
        """(receiver, sender, weight), each (2E,): every edge in both directions."""
        edges = self.edges
        return (
            np.concatenate([edges.target, edges.source]),
            np.concatenate([edges.source, edges.target]),
            np.concatenate([edges.weight, edges.weight]),
        )
