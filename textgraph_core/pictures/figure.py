"""A scene as a figure for print: its title, its setting, one of three views, and a legend."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from textgraph_core.figures import counted, shortened
from textgraph_core.pictures.canvas import FAINT, INK, LARGE, USUAL, Canvas, drawn
from textgraph_core.pictures.figure_views import (
    CUT,
    DOTTED,
    VIEWS,
    Drawn,
    node_look,
)
from textgraph_core.pictures.scene import Edge, Node, Scene
from textgraph_core.translation import Phrase, joined, sentences, translated

QUOTED_CHARACTERS = 320


def figure(scene: Scene, suffix: str) -> bytes:
    """`suffix` is .svg, .png or .pdf."""
    return drawn(partial(_draw, _as_shown(scene)), suffix)


def _draw(scene: Scene, canvas: Canvas) -> None:
    canvas.paragraph(scene.title, LARGE, INK)
    if scene.passage:
        text = "".join(translated(piece) for piece, _ in scene.passage.pieces)
        canvas.paragraph(f"“{shortened(text, QUOTED_CHARACTERS)}”", USUAL - 1, INK)
    canvas.bottom += 6
    shown = VIEWS[scene.view](canvas, scene)
    canvas.bottom += 6
    canvas.legend(_keys(canvas, scene, shown))
    canvas.paragraph(joined(_setting(scene, shown), " · "))
    canvas.paragraph(sentences(scene.caption, shown.remark))


def _as_shown(scene: Scene) -> Scene:
    """With only what is there at the slider's level, in the colours of the round that is shown."""
    nodes = [
        replace(node, label=translated(node.label))
        for node in scene.nodes
        if node.level <= scene.level
    ]
    present = {node.id for node in nodes if not node.removed}
    edges = [
        edge
        for edge in scene.edges
        if edge.level <= scene.level <= (scene.level if edge.until is None else edge.until)
        and {edge.a, edge.b} <= present
    ]
    player = scene.player
    if not (player and player.leanings and player.shown is not None):
        return replace(scene, nodes=nodes, edges=edges, player=None)
    tints = {
        word: (colour, push) for word, (colour, push, _) in player.leanings[player.shown].items()
    }
    for place, node in enumerate(nodes):
        colour, strength = tints.get(node.label, (None, 0.0))
        nodes[place] = replace(node, colour=colour, strength=strength)
    return replace(
        scene,
        nodes=nodes,
        edges=[replace(edge, colour=None, strength=0) for edge in edges],
        passage=scene.passage and replace(scene.passage, tints=tints),
        legend=player.legend,
    )


def _setting(scene: Scene, shown: Drawn) -> list[str]:
    def part(some: int, whole: int, in_words: Callable[[int], str]) -> str:
        if some >= whole:
            return in_words(some)
        return Phrase("{some:,} of {whole}", some=some, whole=in_words(whole))

    by_level = scene.passage.all_arcs if scene.passage and shown.by_position else scene.all_edges
    all_edges = (by_level[: scene.level + 1] or [0])[-1]
    words = [node for node in shown.nodes if node.kind == "word"]
    count = part(len(words), scene.words[1], lambda n: counted(n, "word")) if scene.words else ""
    if scene.passage and shown.by_position:
        count = part(len(words), scene.passage.arc_span[1], lambda n: counted(n, "position"))
    return [
        scene.source,
        scene.slider.caption if scene.slider else "",
        Phrase("after {rounds}", rounds=counted(scene.player.shown or 0, "round"))
        if scene.player
        else "",
        count,
        part(sum(not edge.cut for edge in shown.edges), all_edges, lambda n: counted(n, "edge")),
    ]


def _keys(
    canvas: Canvas, scene: Scene, shown: Drawn
) -> list[tuple[Callable[[float, float], None], str]]:
    def box(**like: object) -> Callable[[float, float], None]:
        look = node_look(replace(Node("", ""), **like))  # type: ignore[arg-type]
        return lambda x, y: canvas.box(x, y, 14, 8, **look)

    def line(**look: object) -> Callable[[float, float], None]:
        return lambda x, y: canvas.line((x - 8, x + 8), (y, y), **look)

    def any_edge(test: Callable[[Edge], object]) -> bool:
        return any(map(test, shown.edges))

    keys = [(box(colour=colour, strength=sign), meaning) for colour, sign, meaning in scene.legend]
    keys += [
        (box(kind="label", colour=n.colour), n.label) for n in shown.nodes if n.kind == "label"
    ]
    optional = [
        (box(known=False), Phrase("not in the vocabulary"), any(not n.known for n in shown.nodes)),
        (box(removed=True), Phrase("removed"), any(n.removed for n in shown.nodes)),
        (
            line(color=FAINT),
            Phrase("edge"),
            any_edge(lambda edge: not edge.colour and not edge.cut),
        ),
        (line(ls=CUT), Phrase("cut edge"), any_edge(lambda edge: edge.cut)),
    ]
    for colour, sign, meaning in scene.legend:
        is_used = any(
            (edge.colour, edge.strength * sign > 0) == (colour, True) for edge in shown.edges
        )
        mark = line(color=colour, lw=1.8, ls=DOTTED if sign < 0 else "-")
        optional.append((mark, Phrase("edge {meaning}", meaning=meaning), is_used))
    if scene.view != "matrix":
        keys += [(mark, meaning) for mark, meaning, is_used in optional if is_used]
    return [(mark, shortened(translated(meaning), 44)) for mark, meaning in keys]
