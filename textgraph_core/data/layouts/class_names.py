"""A file such as class.txt, which names labels that the data gives as numbers."""

from pathlib import PurePosixPath

from textgraph_core.data.layouts.folder import Folder

STEMS = (
    "class",
    "classes",
    "class_names",
    "label",
    "labels",
    "label_names",
    "mapping",
    "categories",
)


def find(folder: Folder) -> tuple[PurePosixPath, list[str]] | None:
    """The file and its names. A file of one label for each text repeats them, so is not it."""
    for path in folder.files:
        if path.stem.lower() in STEMS and path.suffix == ".txt" and len(folder.files) > 1:
            lines = [line.strip() for line in folder.lines(path)]
            numbered = [line.split(maxsplit=1) for line in lines]
            for first in (0, 1):  # such as "0<tab>anger"
                if all(len(p) == 2 and p[0] == str(n) for n, p in enumerate(numbered, first)):
                    lines = [name for _, name in numbered]
            if len(set(lines)) == len(lines) > 1 and not any(map(str.isdigit, lines)):
                return path, lines
    return None
