"""Showing users' text as text.

Streamlit reads Markdown in captions, alerts, buttons and labels, so nothing from a user goes there.
It goes through these functions, or into a table or a select box, which show it as it is.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Literal

import numpy as np
import streamlit as st
from markupsafe import Markup

from textgraph_core.errors import TextGraphError
from textgraph_core.figures import counted, percent, summands
from textgraph_core.pictures.colours import GREY
from textgraph_core.translation import SENTENCE_GAP, translated

Kind = Literal["info", "success", "warning", "error"]


def html(template: str, *values: object) -> Markup:
    """Our own HTML, with each value escaped unless it is HTML of ours already."""
    return Markup(template).format(*map(translated, values))


def joined(parts: Iterable[str], separator: str = "") -> Markup:
    return Markup(translated(separator)).join(map(translated, parts))


def line(*sentences: str) -> Markup:
    return html("<div>{}</div>", joined(filter(None, sentences), SENTENCE_GAP))


def bold(content: str) -> Markup:
    return html("<b>{}</b>", content)


def text(content: str) -> None:
    st.html(html('<div class="tg-text" dir="auto">{}</div>', content))


def caption(content: str) -> None:
    st.html(small(content))


def small(content: str) -> Markup:
    return html('<div class="tg-caption">{}</div>', content)


def notice(content: str, kind: Kind = "info") -> None:
    st.html(html('<div class="tg-notice {}" role="status">{}</div>', kind, content))


@contextmanager
def reporting() -> Iterator[None]:
    """Show a refusal in place, and let the rest of the page go on."""
    try:
        yield
    except TextGraphError as error:
        notice(error.message, "error")


def chip(label: str, colours: Mapping[str, str]) -> Markup:
    return html('<span class="tg-chip" style="--colour:{}">{}</span>', colours[label], label)


def tinted(word: str, colour: str, strength: float) -> Markup:
    """With a negative `strength` the colour is an outline, as in the graph."""
    paint, most = ("background:", 150) if strength >= 0 else ("box-shadow:inset 0 0 0 2px ", 255)
    opacity = round(most * min(abs(strength), 1))
    return html('<span class="tg-word" style="{}{}{:02x}">{}</span>', paint, colour, opacity, word)


def bars(
    shares: Sequence[tuple[str, float]],
    colours: Mapping[str, str],
    most: int,
    figure: Callable[[float], str] = percent,
) -> Markup:
    """A bar for each of the first `most` (name, share of 1), and one for all the rest."""
    rows = [(name, share, colours[name]) for name, share in shares]
    if len(rows) > most + 1:
        rest = sum(share for _, share in shares[most:])
        rows[most:] = [(counted(len(shares) - most, "other"), rest, GREY)]
    lengths = [share for _, share, _ in rows]
    printed = map(figure, _to_a_hundred(lengths) if figure is percent and rows else lengths)
    row = (
        '<span class="tg-name" title="{0}">{0}</span><span><div class="tg-bar" '
        'style="width:{1:.1%};background:{2}"></div></span><span class="tg-value">{3}</span>'
    )
    cells = joined(html(row, *bar, text) for bar, text in zip(rows, printed, strict=True))
    return html('<div class="tg-bars">{}</div>', cells)


def _to_a_hundred(shares: list[float]) -> list[float]:
    """In whole percent. The first is rounded plainly, since it is also printed as the verdict."""
    first, rest = round(shares[0], 2), np.array(shares[1:])
    return [first, *summands(rest * (1 - first) / max(rest.sum(), 1e-12), 2).tolist()]


def facts(
    rows: Iterable[Sequence[object]], header: Sequence[str] = (), totals: int | None = None
) -> Markup:
    """With a number of `totals` it is a sum, and so many rows stand under its line."""
    head = html("<tr>{}</tr>", joined(html("<th>{}</th>", name) for name in header))
    lines = [joined(html("<td>{}</td>", cell) for cell in row) for row in rows]
    body = joined(
        html('<tr class="{}">{}</tr>', "total" * (len(lines) - place <= (totals or 0)), line)
        for place, line in enumerate(lines)
    )
    return html('<table class="tg-facts {}">{}{}</table>', "sum" * (totals is not None), head, body)
