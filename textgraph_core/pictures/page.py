"""The graph component as one HTML page that needs no server and no network."""

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path

from markupsafe import Markup

from textgraph_core.paths import package_folder
from textgraph_core.pictures.markup import rendered
from textgraph_core.pictures.scene import Scene
from textgraph_core.translation import tr, translated

STATIC = Path(__file__).parent / "static"
# pyvis's own page would load from other hosts, so only its copy of vis-network is used.
VIS_FOLDER = package_folder("pyvis") / "lib" / "vis-9.1.2"
# Each after those that it imports.
MODULES = (
    "words",
    "dom",
    "placement",
    "arcs",
    "matrix",
    "network",
    "player",
    "text",
    "panel",
    "alone",
)
FRAME_PIXELS = 540


def page(scene: Scene, titles: Mapping[int, str]) -> str:
    """`titles` stand in for the scene's at the slider's levels."""
    if scene.player and not scene.player.leanings:  # the app works those out on request
        scene = replace(scene, player=None)
    data = {
        "scene": scene.as_data(),
        "titles": {level: translated(title) for level, title in titles.items()},
    }
    return rendered("graph.html", scene=scene, data=data, **_assets())


def framed(html: str) -> str:
    """For a notebook. The frame keeps the page's script and styles away from the notebook's."""
    frame = Markup(
        '<iframe sandbox="allow-scripts" title="{}" srcdoc="{}" '
        'style="width: 100%; height: {}px; border: 0"></iframe>'
    )
    return str(frame.format(tr("A graph"), html, FRAME_PIXELS))


@cache
def _assets() -> dict[str, Markup]:
    def read(path: Path) -> Markup:
        return Markup(path.read_text(encoding="utf-8"))

    # A file cannot import from itself, so the modules become one.
    modules = "\n".join(read(STATIC / f"{name}.js") for name in MODULES)
    return {
        "library": read(VIS_FOLDER / "vis-network.min.js"),
        "script": Markup(re.sub(r"^import .*|^export ", "", modules, flags=re.MULTILINE)),
        "style": read(STATIC / "panel.css"),
    }
