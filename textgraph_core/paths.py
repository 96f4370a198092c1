"""Where the app's own files and the user's workspace are."""

import os
from importlib.util import find_spec
from pathlib import Path

from platformdirs import user_data_path

_PACKAGE = Path(__file__).resolve().parent
# A wheel carries app.py, pages/, pretrained/ and .streamlit/ inside the package.
APP_ROOT = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent
SHIPPED = APP_ROOT / "pretrained"
# The English word vectors. The shipped runs' checksums cover them, so they cannot change.
SHARED_VECTORS = SHIPPED / "vectors"
COMPACT_VECTORS = SHIPPED / "compact-vectors"  # for other languages
GRAPHS_VARIABLE = "TEXTGRAPH_GRAPHS"


def workspace_root() -> Path:
    chosen = os.environ.get("TEXTGRAPH_HOME")
    return Path(chosen).expanduser().resolve() if chosen else user_data_path("textgraph-lab", False)


def package_folder(name: str) -> Path:
    """Where an installed package has its files. It is not imported."""
    found = find_spec(name)
    assert found
    return Path(str(found.origin)).parent


def graphs_file() -> Path | None:
    """The user's file of graph functions."""
    chosen = os.environ.get(GRAPHS_VARIABLE)
    return Path(chosen).expanduser().resolve() if chosen else None


def use_graphs_file(path: str | None) -> None:
    """Through the environment, so that a worker that this process starts has the graphs too."""
    if path:
        os.environ[GRAPHS_VARIABLE] = str(Path(path).expanduser().resolve())
