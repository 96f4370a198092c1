"""A white sheet for print, measured in points from its top left, and its SVG, PNG or PDF."""

import io
import threading
import warnings
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import cache, lru_cache
from typing import Any

import regex
from matplotlib import font_manager, rc_context, style
from matplotlib.artist import Artist
from matplotlib.colors import to_hex, to_rgb
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.ft2font import FT2Font
from matplotlib.lines import Line2D
from matplotlib.patches import FancyBboxPatch
from matplotlib.text import Text
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Affine2D

from textgraph_core.errors import TextGraphError
from textgraph_core.translation import translated

INK, PAPER, FAINT = "#1f2028", "#ffffff", "#5d616b"
WIDTH, MARGIN = 480, 8  # 17 cm, a page's line, so that the sizes hold in print
SMALL, USUAL, LARGE = 8.5, 10, 12
DOTS_PER_INCH = 400
FIRST_FONT = "DejaVu Sans"  # it comes with matplotlib
# Tried before the others, since a Japanese font has many Chinese characters in other shapes.
PREFERRED_FONTS = ("Noto Sans CJK SC", "Microsoft YaHei", "PingFang SC", "Hiragino Sans GB")
_UNPRINTABLE = regex.compile(r"[\p{Cc}\p{Cs}\p{Noncharacter_Code_Point}\s]+")
_BREAKS = regex.compile(
    r"(?:[\p{Han}\p{Hiragana}\p{Katakana}]|(?:(?![\p{Han} ])\X){1,30})\p{P}* *| +"
)
_DRAWING = threading.Lock()  # matplotlib's settings are global, and the app's tabs are threads


def mix(under: str, over: str, share: float) -> str:
    parts = zip(to_rgb(under), to_rgb(over), strict=True)
    red, green, blue = (a + share * (b - a) for a, b in parts)
    return to_hex((red, green, blue))


class Canvas:
    """It grows downwards: `bottom` is where the next part goes."""

    def __init__(self) -> None:
        self.figure, self.bottom = Figure(), float(MARGIN)
        self._placed = Affine2D()  # set once the height is known
        self.points = self._placed + self.figure.dpi_scale_trans
        self.written: set[str] = set()

    def add(self, artist: Artist) -> None:
        artist.set_transform(self.points)
        self.figure.add_artist(artist)

    def text(self, x: float, y: float, content: str, size: float = USUAL, **look: Any) -> None:
        """One line, whose middle is at height `y`."""
        content = printable(translated(content))
        self.written.update(content)
        look = {"color": INK, "va": "center_baseline", "zorder": 4, **look}
        self.add(Text(x, y, content, fontproperties=_font(content, size), **look))

    def box(self, x: float, y: float, width: float, height: float, **look: Any) -> None:
        """Around (x, y)."""
        look = {"boxstyle": "round,pad=0,rounding_size=2.5", "zorder": 3, "lw": 0.6, **look}
        self.add(FancyBboxPatch((x - width / 2, y - height / 2), width, height, **look))

    def line(self, xs: Iterable[float], ys: Iterable[float], **look: Any) -> None:
        self.add(Line2D(list(xs), list(ys), **{"color": FAINT, "lw": 0.7, **look}))

    def paragraph(self, content: str, size: float = SMALL, colour: str = FAINT) -> None:
        for line in wrapped(translated(content), size, WIDTH - 2 * MARGIN):
            self.text(MARGIN, self.bottom + 0.7 * size, line, size, color=colour)
            self.bottom += 1.4 * size

    def legend(self, keys: Sequence[tuple[Callable[[float, float], None], str]]) -> None:
        """Each key is a function that draws its mark around a point, and what that means."""
        x = float(MARGIN)
        for mark, meaning in keys:
            width = 20 + text_width(translated(meaning), SMALL)
            if x + width > WIDTH - MARGIN and x > MARGIN:
                x, self.bottom = MARGIN, self.bottom + 14
            mark(x + 8, self.bottom + 7)
            self.text(x + 20, self.bottom + 7, meaning, SMALL)
            x += width + 12
        self.bottom += 17 * bool(keys)

    def saved(self, suffix: str) -> bytes:
        # A viewer finds fonts for an SVG's text by itself. The other two must hold every letter.
        if suffix != ".svg":
            check_fonts(self.written)
        height = self.bottom + MARGIN
        self.figure.set_size_inches(WIDTH / 72, height / 72)
        self._placed.clear().scale(1, -1).translate(0, height).scale(1 / 72)
        buffer, undated = io.BytesIO(), {".svg": {"Date": None}, ".pdf": {"CreationDate": None}}
        self.figure.savefig(
            buffer, format=suffix[1:], dpi=DOTS_PER_INCH, metadata=undated.get(suffix)
        )
        return buffer.getvalue()


def drawn(draw: Callable[[Canvas], None], suffix: str) -> bytes:
    """The file of what `draw` puts on a new canvas, whatever style the user gave matplotlib."""
    ours: Any = {"svg.fonttype": "none", "svg.hashsalt": "", "text.parse_math": False}
    with _DRAWING, style.context("default"), rc_context(ours), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently")
        canvas = Canvas()
        draw(canvas)
        return canvas.saved(suffix)


def check_fonts(characters: Iterable[str]) -> None:
    if lacking := sorted(c for c in set(characters) if c.isalnum() and not _family_with(c)):
        raise TextGraphError(
            "No font on this computer has “{character}”. Save the figure as SVG, or install a "
            "font for that script, such as Noto Sans CJK for Chinese.",
            character=lacking[0],
        )


def printable(content: str) -> str:
    """On one line, and with nothing that XML forbids."""
    return _UNPRINTABLE.sub(" ", content)


@lru_cache(4096)
def text_width(content: str, size: float) -> float:
    content = printable(content)
    font = _font(content, size)
    return float(text_to_path.get_text_width_height_descent(content, font, ismath=False)[0])


def wrapped(content: str, size: float, width: float) -> list[str]:
    lines, used = [""], 0.0
    for part in _BREAKS.findall(printable(content).strip()):
        room = text_width(part.rstrip(), size) + 0.4 * size * part.endswith(" ")
        if used + room > width and used:
            lines.append("")
            used = 0.0
        lines[-1] += part
        used += room
    return [line.rstrip() for line in lines if line]


def _font(content: str, size: float) -> FontProperties:
    families = dict.fromkeys([FIRST_FONT, *filter(None, map(_family_with, content))])
    return FontProperties(family=[*families, "sans-serif"], size=size)


@cache
def _family_with(character: str) -> str | None:
    having = (name for name, path in _families() if _face(path).get_char_index(ord(character)))
    return next(having, None)


@cache
def _face(path: str) -> FT2Font:
    return font_manager.get_font(path)


@cache
def _families() -> list[tuple[str, str]]:
    """The upright fonts' names and files, the best first."""
    manager, order = font_manager.fontManager, [FIRST_FONT, *PREFERRED_FONTS]
    # matplotlib lists the fonts once, and would never see one that was installed since.
    for path in set(font_manager.findSystemFonts()) - {font.fname for font in manager.ttflist}:
        with suppress(OSError, RuntimeError):  # such as a font of coloured pictures
            manager.addfont(path)
    files = {
        font.name: font.fname
        for font in manager.ttflist
        if (font.style, font.weight) == ("normal", 400) and "Last Resort" not in font.name
    }
    return sorted(
        files.items(),
        key=lambda item: ([*order, item[0]].index(item[0]), "Sans" not in item[0], item[0]),
    )
