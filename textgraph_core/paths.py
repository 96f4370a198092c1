"""Where the app's own files and the user's workspace are."""

import os
from pathlib import Path

from platformdirs import user_data_path

_PACKAGE = Path(__file__).resolve().parent
# A wheel carries app.py, pages/, pretrained/ and .streamlit/ inside the package.
APP_ROOT = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent
SHIPPED = APP_ROOT / "pretrained"


def workspace_root() -> Path:
    chosen = os.environ.get("TEXTGRAPH_HOME")
    return Path(chosen).expanduser().resolve() if chosen else user_data_path("textgraph-lab", False)
