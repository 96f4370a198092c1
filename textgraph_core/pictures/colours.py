"""One colour for each label, the same on every page."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from colorsys import rgb_to_hsv
from itertools import cycle

# Okabe and Ito's palette, then Paul Tol's: both made for colour-blind readers, light or dark.
PALETTE = (
    "#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00",
    "#999933", "#aa4499", "#44aa99", "#ddcc77", "#cc6677", "#6699cc",
)  # fmt: skip
GREY = "#8a8f98"
ACCENT = "#7b61e8"
RIGHT, WRONG = "#009e73", "#d55e00"
CLOSE_HUES = 0.09  # of a full turn


def label_colours(labels: Sequence[str]) -> Mapping[str, str]:
    """`labels` are the trained ones, in a run's order. Any other label is grey."""
    return defaultdict(lambda: GREY, zip(labels, cycle(PALETTE)))


def outlined(colours: Mapping[str, str], labels: Sequence[str]) -> set[str]:
    """Those of `labels` to draw as an outline, as their pale tint looks like an earlier one's."""
    hues = [rgb_to_hsv(*bytes.fromhex(colours[label][1:]))[0] for label in labels]
    return {
        label
        for place, label in enumerate(labels)
        if any(abs((hues[place] - hue + 0.5) % 1 - 0.5) < CLOSE_HUES for hue in hues[:place])
    }
