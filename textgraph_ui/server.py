"""What the web server does besides Streamlit: static files, a content policy and warming up."""

import gc
import mimetypes
import sys
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib import import_module

from starlette.datastructures import MutableHeaders
from starlette.middleware import Middleware
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from textgraph_core.cli import take_graphs_option
from textgraph_core.paths import package_folder
from textgraph_core.pictures.page import STATIC, VIS_FOLDER

# Even if some text were read as markup, the browser would fetch nothing from another host.
CONTENT_POLICY = "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:"

# The Windows registry may call .js files plain text, which browsers refuse as modules.
mimetypes.add_type("text/javascript", ".js")


def _with_content_policy(app: ASGIApp) -> ASGIApp:
    async def wrapped(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers["Content-Security-Policy"] = CONTENT_POLICY
                if scope["path"].startswith("/textgraph/"):  # so that an upgrade takes effect
                    headers["Cache-Control"] = "no-cache"
            await send(message)

        await app(scope, receive, send_with_policy)

    return wrapped


@asynccontextmanager
async def lifespan(_app: object) -> AsyncIterator[None]:
    """Read `streamlit run app.py -- --graphs FILE`, and load torch while the page is loading."""
    take_graphs_option(sys.argv[1:])
    threading.Thread(target=_warm_up, daemon=True).start()
    yield


def _warm_up() -> None:
    with WARMING:
        from textgraph_core.data.store import DatasetStore

        import_module("textgraph_ui.cores").use_one()
        import_module("textgraph_ui.document.picture")
    gc.freeze()  # or each search for garbage goes through all of torch, and holds up a click
    DatasetStore().tidy()


# Held during the warm-up. Two threads that import the same packages at once can deadlock.
WARMING = threading.Lock()
ROUTES = [
    Mount("/textgraph/vis", StaticFiles(directory=VIS_FOLDER)),
    Mount("/textgraph/plotly", StaticFiles(directory=package_folder("plotly") / "package_data")),
    Mount("/textgraph", StaticFiles(directory=STATIC)),
]
MIDDLEWARE = [Middleware(_with_content_policy)]
