"""The three views of a figure: the graph, arcs along the text, and the adjacency matrix."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.colors import to_rgb
from matplotlib.patches import Polygon

from textgraph_core.arrays import Flags, Floats
from textgraph_core.figures import abridged, counted, shortened
from textgraph_core.pictures.canvas import (
    FAINT,
    INK,
    MARGIN,
    PAPER,
    SMALL,
    USUAL,
    WIDTH,
    Canvas,
    mix,
    text_width,
)
from textgraph_core.pictures.scene import Edge, Node, Scene
from textgraph_core.translation import Phrase

ROOM = WIDTH - 2 * MARGIN
LONGEST_LABEL, GAP = 22, 5
CUT, DOTTED = (0, (4, 3)), (0, (1, 1.5))
MATRIX_WORDS = 34
FILLED = 0.22  # the share of the graph's area that its labels take, once they are many


@dataclass(frozen=True)
class Drawn:
    nodes: Sequence[Node]
    edges: Sequence[Edge]
    remark: str = ""
    by_position: bool = False


def node_look(node: Node) -> dict[str, Any]:
    """A negative strength is an outline: see tints.py."""
    colour = node.colour or INK
    if node.kind != "word":
        return {"fc": colour, "ec": mix(colour, INK, 0.35)}
    fill = PAPER if node.removed else mix(PAPER, colour, 0.04 + 0.55 * max(node.strength, 0))
    look: dict[str, Any] = {
        "fc": fill,
        "ec": mix(fill, INK, 0.35),
        "ls": "-" if node.known else CUT,
    }
    if node.strength < -0.05:
        look |= {"ec": mix(PAPER, colour, 0.4 - 0.6 * node.strength), "lw": 0.9 - node.strength}
    return look | ({"ls": DOTTED} if node.removed else {})


def graph_view(canvas: Canvas, scene: Scene) -> Drawn:
    size = USUAL + 1 if len(scene.nodes) <= 12 else SMALL
    extents = np.array([_extent(node, size) for node in scene.nodes]).reshape(-1, 2)
    height = max(min(90 + 14 * len(extents), 300), extents.prod(axis=1).sum() / FILLED / ROOM)
    wanted = np.array([(node.x, node.y) for node in scene.nodes]).reshape(-1, 2)
    area = np.array([ROOM, height])
    centres = apart(extents / 2 + wanted * (area - extents), extents, area)
    centres += (MARGIN, canvas.bottom)
    canvas.bottom += height

    places = {node.id: place for place, node in enumerate(scene.nodes)}
    faintness = min(0.5, 0.3 * (70 / max(len(scene.edges), 1)) ** 0.5)
    taken, unnamed = list(np.c_[centres, extents]), 0
    for edge in scene.edges:
        a, b = places[edge.a], places[edge.b]
        span = centres[b] - centres[a]
        start, end = centres[a] + _exit(span, extents[a]), centres[b] - _exit(span, extents[b])
        _stroke(canvas, np.array([start, end]), edge, scene.directed, faintness)
        if edge.relation:
            extent = (text_width(edge.relation, SMALL - 1), SMALL - 1)
            spots = (np.r_[start + s * (end - start), extent] for s in (0.5, 0.35, 0.65, 0.2, 0.8))
            if (spot := next((one for one in spots if _is_free(one, taken)), None)) is not None:
                taken.append(spot)
                _name(canvas, spot[0], spot[1], edge.relation)
            unnamed += spot is None
    for node, (x, y) in zip(scene.nodes, centres, strict=True):
        _node(canvas, node, x, y, size)
    remark = Phrase(
        "There is no room for the name on {edges}.", edges=counted(unnamed, "edge")
    ) * bool(unnamed)
    return Drawn(scene.nodes, scene.edges, remark)


def arcs_view(canvas: Canvas, scene: Scene) -> Drawn:
    """As many positions as fit on one line."""
    passage = scene.passage
    assert passage
    arcs = [arc for arc in passage.arcs if arc[2] <= scene.level]
    nodes = [Node(word, word) for word in passage.arc_words]
    for node in nodes:
        node.colour, node.strength = passage.tints.get(node.id, (None, 0.0))
    widths = np.array([_extent(node, SMALL)[0] + 4 for node in nodes])
    count = int((widths.cumsum() <= ROOM).sum())
    widths = widths[:count] + (ROOM - widths[:count].sum()) / max(count, 1)
    centres = MARGIN + widths.cumsum() - widths / 2
    arcs = sorted((arc for arc in arcs if max(arc[:2]) < count), key=lambda a: abs(a[0] - a[1]))
    # An arc rises with its length, and so stands over all that it spans.
    lengths = sorted({abs(first - second) for first, second, *_ in arcs})
    base = canvas.bottom + 16 * len(lengths) + 10
    turn, edges = np.linspace(0, np.pi, 40), []
    for first, second, _, name in arcs:
        rise = 16 * (1 + lengths.index(abs(first - second)))
        start, end = centres[first] + 3 * np.sign(second - first) * scene.directed, centres[second]
        xs = start + (end - start) * (1 - np.cos(turn)) / 2
        edges.append(Edge(nodes[first].id, nodes[second].id))
        _stroke(canvas, np.c_[xs, base - rise * np.sin(turn)], edges[-1], scene.directed, 0.55)
        if name:
            _name(canvas, (start + end) / 2, base - rise, name)
    for node, x in zip(nodes, centres, strict=False):
        _node(canvas, node, x, base + _extent(node, SMALL)[1] / 2, SMALL)
    canvas.bottom = base + 2 * SMALL
    return Drawn(nodes[:count], edges, Phrase("One box for each position."), by_position=True)


def matrix_view(canvas: Canvas, scene: Scene) -> Drawn:
    """The leading words, in the text's order."""
    assert scene.passage
    written = [word for _, word in scene.passage.pieces]
    nodes = [node for node in scene.nodes if not node.removed][:MATRIX_WORDS]
    nodes.sort(key=lambda node: [*written, node.id].index(node.id))
    names = [node.label for node in nodes]
    centre_of, cell = grid(canvas, names, names, largest=24)
    places = {node.id: place for place, node in enumerate(nodes)}
    edges = [e for e in scene.edges if not e.cut and e.a in places and e.b in places]
    for edge in edges:
        look: dict[str, Any] = {"fc": edge.colour or mix(PAPER, INK, 0.45), "lw": 0}
        if edge.strength < 0:
            look = {"fc": PAPER, "ec": edge.colour, "lw": 1.2, "ls": DOTTED}
        for a, b in [(edge.a, edge.b), (edge.b, edge.a)][: 2 - scene.directed]:
            x, y = centre_of(places[a], places[b])
            canvas.box(x, y, cell - 1, cell - 1, boxstyle="square,pad=0", **look)
    if scene.directed:
        return Drawn(nodes, edges, Phrase("A filled cell is an edge from its row to its column."))
    return Drawn(nodes, edges, Phrase("A filled cell is an edge."))


VIEWS = {"graph": graph_view, "arcs": arcs_view, "matrix": matrix_view}


def grid(
    canvas: Canvas, rows: Sequence[str], columns: Sequence[str], largest: float
) -> tuple[Callable[[int, int], tuple[float, float]], float]:
    """Draw an empty matrix with its names. Returns a cell's centre, and the cells' side."""
    rows, columns = ([abridged(name, LONGEST_LABEL) for name in side] for side in (rows, columns))
    names = 6 + max((text_width(name, SMALL) for name in rows), default=0)
    cell = min(largest, (ROOM - 1.4 * names) / max(len(columns), 1))
    left = MARGIN + max(names, (ROOM - cell * len(columns)) / 2)
    is_slanted = names > cell + 2
    top = canvas.bottom + (0.87 * names + 8 if is_slanted else 14)
    slanted = {"rotation": 60, "rotation_mode": "anchor"} if is_slanted else {"ha": "center"}
    right, bottom = left + cell * len(columns), top + cell * len(rows)
    for place, name in enumerate(rows):
        canvas.text(left - 4, top + (place + 0.5) * cell, name, SMALL, ha="right")
    for place, name in enumerate(columns):
        canvas.text(left + (place + 0.5) * cell, top - 7 + 3 * is_slanted, name, SMALL, **slanted)
    for y in np.linspace(top, bottom, len(rows) + 1):
        canvas.line((left, right), (y, y), color=mix(PAPER, INK, 0.12), lw=0.4)
    for x in np.linspace(left, right, len(columns) + 1):
        canvas.line((x, x), (top, bottom), color=mix(PAPER, INK, 0.12), lw=0.4)
    canvas.bottom = bottom
    return lambda row, column: (left + (column + 0.5) * cell, top + (row + 0.5) * cell), cell


def apart(wanted: Floats, extents: Floats, area: Floats) -> Floats:
    """(n, 2) for each box in turn, the free spot in `area` that is nearest to the wanted one."""
    xs, ys = np.arange(0, area[0], 2), np.arange(0, area[1], 2)
    taken = np.zeros((0, 4))
    for point, (width, height) in zip(wanted, extents, strict=True):
        is_free = np.outer(
            _within(xs, area[0] / 2, area[0] - width), _within(ys, area[1] / 2, area[1] - height)
        )
        for x, y, other_width, other_height in taken:
            across = _within(xs, x, width + other_width + 2 * GAP)
            is_free[np.ix_(across, _within(ys, y, height + other_height + 2 * GAP))] = False
        distance = np.add.outer(np.square(xs - point[0]), np.square(ys - point[1]))
        at = np.unravel_index(np.where(is_free, distance, np.inf).argmin(), distance.shape)
        taken = np.vstack([taken, (xs[at[0]], ys[at[1]], width, height)])
    return taken[:, :2]


def _within(values: Floats, centre: float, span: float) -> Flags:
    return abs(values - centre) <= span / 2


def _is_free(box: Floats, taken: Sequence[Floats]) -> bool:
    """Each box is x, y, width and height."""
    others = np.array(taken)
    return not (abs(others[:, :2] - box[:2]) < (others[:, 2:] + box[2:]) / 2 + 1).all(axis=1).any()


def _extent(node: Node, size: float) -> tuple[float, float]:
    return text_width(shortened(node.label, LONGEST_LABEL), size) + 8, size + 6


def _exit(direction: Floats, extent: Floats) -> Floats:
    """From a box's centre to its border."""
    return direction / max((abs(direction) / (extent / 2 + 0.5)).max(), 1e-9)


def _node(canvas: Canvas, node: Node, x: float, y: float, size: float) -> None:
    look = node_look(node)
    canvas.box(x, y, *_extent(node, size), **look)
    is_dark = np.dot(to_rgb(look["fc"]), (0.299, 0.587, 0.114)) < 0.43
    ink = PAPER if is_dark else mix(PAPER, INK, 0.45) if node.removed else INK
    canvas.text(x, y, shortened(node.label, LONGEST_LABEL), size, ha="center", color=ink)


def _name(canvas: Canvas, x: float, y: float, name: str) -> None:
    canvas.box(x, y, text_width(name, SMALL - 1) + 2, SMALL, fc=PAPER, lw=0)
    canvas.text(x, y, name, SMALL - 1, ha="center", color=FAINT)


def _stroke(canvas: Canvas, path: Floats, edge: Edge, directed: bool, faintness: float) -> None:
    strength = abs(edge.strength)
    colour = mix(PAPER, edge.colour or INK, 0.35 + 0.6 * strength if edge.colour else faintness)
    dashes = CUT if edge.cut else DOTTED if edge.colour and edge.strength < 0 else "-"
    layer, width = 2 if edge.colour else 1, 0.7 + 1.6 * strength
    if directed and not edge.cut:
        along = (path[-1] - path[-2]) / max(np.hypot(*(path[-1] - path[-2])), 1e-9)
        back, side = path[-1] - (4 + width) * along, (1.6 + width / 2) * along[::-1] * (1, -1)
        canvas.add(Polygon([path[-1], back + side, back - side], fc=colour, lw=0, zorder=layer))
        path = np.vstack([path[:-1], path[-1] - width * along])
    canvas.line(*path.T, color=colour, lw=width, ls=dashes, zorder=layer, solid_capstyle="butt")
