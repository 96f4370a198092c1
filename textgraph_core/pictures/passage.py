"""The text under a document's graph, and the arcs between its words."""

from collections.abc import Sequence

import numpy as np

from textgraph_core.analysis.word_graph import WordGraph
from textgraph_core.builders.graph import relation_names
from textgraph_core.models.base import Edits
from textgraph_core.pictures.scene import Passage
from textgraph_core.text.tokens import Token
from textgraph_core.translation import Phrase

TEXT_TOKENS, ARC_TOKENS = 1200, 120


def text_pieces(
    text: str, tokens: Sequence[Token], first: int, count: int
) -> list[tuple[str, str | None]]:
    """`count` tokens from number `first`, and what stands between them."""
    pieces: list[tuple[str, str | None]] = (
        [(Phrase("{first:,} words before … ", first=first), None)] if first else []
    )
    at = tokens[first].start if first else 0
    for token in tokens[first : first + count]:
        pieces += [(text[at : token.start], None), (text[token.start : token.end], token.word)]
        at = token.end
    left = len(tokens) - first - count
    return [
        *pieces,
        (Phrase(" … and {left:,} more words", left=left) if left > 0 else text[at:], None),
    ]


def passage_of(
    text: str,
    tokens: list[Token],
    graph: WordGraph,
    edits: Edits,
    tints: dict[str, tuple[str, float]],
    selected: str | None,
) -> Passage:
    def start(of: list[Token], count: int) -> int:
        """The start of the text, unless the selected word only comes later."""
        first = next((place for place, token in enumerate(of) if token.word == selected), 0)
        return 0 if first < count else first - 5

    pieces = text_pieces(text, tokens, start(tokens, TEXT_TOKENS), TEXT_TOKENS)
    left = [token for token in tokens if token.word not in edits.removed]
    first, arcs = start(left, ARC_TOKENS), graph.arcs
    ends = np.c_[arcs.source, arcs.target] - first
    inside = ((ends >= 0) & (ends < ARC_TOKENS)).all(axis=1)
    shown = np.c_[ends, arcs.level][inside].tolist()
    arc_words = [token.word for token in left[first : first + ARC_TOKENS]]
    visible = {*arc_words, *(word for _, word in pieces)}
    return Passage(
        pieces,
        {word: tint for word, tint in tints.items() if word in visible},
        sorted(edits.removed),
        arc_words,
        [
            (one, other, level, name)
            for (one, other, level), name in zip(
                shown, relation_names(arcs.select(inside), graph.relations), strict=True
            )
        ],
        (first, len(left)),
        np.bincount(arcs.level).cumsum().tolist(),
    )
