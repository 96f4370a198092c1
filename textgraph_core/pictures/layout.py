"""Where nodes would like to be. The browser then keeps their labels from overlapping."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse.csgraph import shortest_path

from textgraph_core.arrays import Floats
from textgraph_core.pictures.scene import Node

STEPS = 80
# How far positions are pulled towards an even spread over the canvas.
EVENNESS = 0.6


def arrange(nodes: Sequence[Node], links: Sequence[tuple[str, str, float]]) -> None:
    """Place `nodes` by stress majorisation, to follow the (id, id, length) of `links`.

    networkx's Kamada-Kawai layout has the same aim, but takes longer than a rerun may.
    """
    size = len(nodes)
    if size < 3:
        for place, node in enumerate(nodes):
            node.x, node.y = (place + 1) / (size + 1), 0.5
        return
    places = {node.id: place for place, node in enumerate(nodes)}
    lengths = np.zeros((size, size))
    for one, other, length in links:
        if one in places and other in places:
            lengths[places[one], places[other]] = length
    wanted = shortest_path(lengths, directed=False)
    apart = np.isinf(wanted)
    wanted[apart] = wanted[~apart].max() + 1
    points = _relaxed(_classical_scaling(wanted), wanted)

    points -= points.mean(axis=0)
    points = points @ np.linalg.svd(points, full_matrices=False)[2].T  # the long axis across
    scaled = (points - points.min(axis=0)) / np.maximum(np.ptp(points, axis=0), 1e-9)
    even = points.argsort(axis=0).argsort(axis=0) / (size - 1)
    points = (1 - EVENNESS) * scaled + EVENNESS * even
    # A handful of words need not be thrown into the corners.
    points = 0.5 + (points - 0.5) * min(1, 0.35 + size / 25)
    for node, (x, y) in zip(nodes, points.tolist(), strict=True):
        node.x, node.y = round(x, 3), round(y, 3)


def arch(nodes: Sequence[Node]) -> None:
    """In their order, clockwise from the left. On a curve, no edge runs behind another word."""
    size = len(nodes)
    span = min(np.pi * max(1, size / 8 + 0.25), 2 * np.pi * (1 - 1 / max(size, 2)))
    angles = (np.linspace(0, span, size) - min(span / 2, 0.6 * np.pi)) * (size > 1)
    drop = -np.cos(angles)
    heights = (drop - drop.min()) / np.ptp(drop) if size > 2 else np.full(size, 0.5)
    for node, angle, height in zip(nodes, angles, heights, strict=True):
        node.x, node.y = round(0.5 + 0.45 * np.sin(angle), 3), round(0.08 + 0.78 * height, 3)


def _classical_scaling(distances: Floats) -> Floats:
    centring = np.eye(len(distances)) - 1 / len(distances)
    values, vectors = np.linalg.eigh(-0.5 * centring @ distances**2 @ centring)
    # The zigzag keeps a chain of words off one straight line, where its edges would hide each
    # other.
    zigzag = np.outer(np.arange(len(distances)) % 2 - 0.5, [0, 1])
    return vectors[:, :-3:-1] * np.sqrt(values[:-3:-1].clip(min=0)) + zigzag


def _relaxed(points: Floats, wanted: Floats) -> Floats:
    weight = np.divide(1, wanted**2, out=np.zeros_like(wanted), where=wanted > 0)
    solve = np.linalg.pinv(np.diag(weight.sum(axis=1)) - weight, hermitian=True)
    for _ in range(STEPS):
        actual = np.hypot(*(points.T[:, :, None] - points.T[:, None, :]))
        push = weight * wanted / np.maximum(actual, 1e-6)
        points = solve @ (push.sum(axis=1, keepdims=True) * points - push @ points)
    return points
