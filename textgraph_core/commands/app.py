"""`textgraph app`"""

import runpy
import sys

from textgraph_core.paths import APP_ROOT


def run(options: list[str]) -> None:
    # Streamlit reads .streamlit/config.toml beside the script, so theme and safe defaults come
    # along.
    sys.argv = ["streamlit", "run", str(APP_ROOT / "app.py"), *options]
    runpy.run_module("streamlit", run_name="__main__")
