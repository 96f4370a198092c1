"""A scene outside the app: it shows itself in a notebook, and saves as a file."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from textgraph_core.pictures.page import framed, page
from textgraph_core.pictures.scene import Scene
from textgraph_core.storage import suffix_of

FIGURES = (".svg", ".png", ".pdf")
SUFFIXES = (*FIGURES, ".html")


@dataclass(frozen=True, repr=False)
class Picture:
    scene: Scene
    # The title at each level of the slider, if that changes the prediction.
    titles: Callable[[], Mapping[int, str]] = dict

    def file(self, suffix: str) -> bytes:
        if suffix == ".html":
            return page(self.scene, self.titles()).encode(errors="replace")
        from textgraph_core.pictures.figure import figure  # matplotlib takes a moment to load

        return figure(self.scene, suffix)

    def save(self, path: str | PathLike[str]) -> None:
        """As a figure in .svg, .png or .pdf, or as an interactive .html page."""
        Path(path).write_bytes(self.file(suffix_of(path, SUFFIXES)))

    def __repr__(self) -> str:
        return f"<Picture: {self.scene.title}>"

    def _repr_html_(self) -> str:
        return framed(self.file(".html").decode())
