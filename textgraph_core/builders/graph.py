"""The nodes and edges of many document graphs, held flat."""

from dataclasses import dataclass, replace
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
    are_positions: bool = False

    def __len__(self) -> int:
        return len(self.word)

    @property
    def counts(self) -> Ints:
        """(n,) how many tokens each node stands for."""
        return np.bincount(self.of_token, minlength=len(self))


def position_nodes(corpus: Corpus) -> Nodes:
    """One node for each token."""
    positions = np.arange(len(corpus.tokens))
    return Nodes(corpus.tokens, corpus.token_document, positions, positions, are_positions=True)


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
    """E edges. In a directed graph each points from `source` to `target`.

    `level` is the smallest window or k that includes an edge, and 0 for an edge that every one
    does. So the graph at a wide setting contains the graph at every narrower one, and a slider only
    has to filter.
    """

    source: Ints  # (E,)
    target: Ints  # (E,)
    weight: Floats  # (E,)
    level: Ints  # (E,)
    relation: Ints  # (E,) places in the graph's `relations`, if it has any

    @classmethod
    def of(
        cls,
        source: Ints,
        target: Ints,
        *,
        weight: Floats | float = 1.0,
        level: Ints | int = 0,
        relation: Ints | int = 0,
    ) -> Self:
        size = len(source)
        return cls(
            source,
            target,
            np.full(size, weight, np.float32),
            np.full(size, level, np.int16),
            np.full(size, relation, np.int16),
        )

    @classmethod
    def join(cls, parts: list["Edges"]) -> Self:
        parts = [Edges.of(np.arange(0), np.arange(0)), *parts]
        return cls(
            *(np.concatenate([vars(part)[name] for part in parts]) for name in vars(parts[0]))
        )

    def __len__(self) -> int:
        return len(self.source)

    def select(self, which: Ints | Flags) -> "Edges":
        return Edges(*(column[which] for column in vars(self).values()))

    def between(self, renumbered: Ints) -> "Edges":
        """The same edges, with node i called `renumbered[i]`."""
        return replace(self, source=renumbered[self.source], target=renumbered[self.target])

    def between_nodes(self, nodes: Nodes, directed: bool) -> "Edges":
        """From edges between tokens to those between `nodes`."""
        return self if nodes.are_positions else self.between(nodes.of_token).simplified(directed)

    def simplified(self, directed: bool) -> "Edges":
        """No loops, and each pair once: at its lowest level and its greatest weight.

        Unless they are `directed`, edges then have source < target.
        """
        source, target = self.source.astype(np.int64), self.target.astype(np.int64)
        if not directed:
            source, target = np.minimum(source, target), np.maximum(source, target)
        key = pair = source * (target.max(initial=0) + 1) + target
        for tie_breaker in (self.level, self.relation):
            key = key * (int(tie_breaker.max(initial=0)) + 1) + tie_breaker
        order = np.argsort(key)
        starts = np.flatnonzero(np.diff(pair[order], prepend=-1))
        merged = replace(self, source=source, target=target).select(order[starts])
        merged = replace(merged, weight=np.maximum.reduceat(self.weight[order], starts))
        return merged.select(merged.source != merged.target)


@dataclass(frozen=True)
class Graph:
    nodes: Nodes
    edges: Edges
    directed: bool
    relations: tuple[str, ...]
    weights_are_similarities: bool


def relation_names(edges: Edges, relations: tuple[str, ...]) -> list[str]:
    """Each edge's relation, or nothing where edges have no types."""
    return [(relations or ("",))[relation] for relation in edges.relation.tolist()]
