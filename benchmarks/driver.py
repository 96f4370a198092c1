"""A real server and a real browser, for the app's benchmark and for the browser tests."""

import os
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import psutil
from playwright.sync_api import Browser, Locator, Page, ViewportSize, expect, sync_playwright

ROOT = Path(__file__).parents[1]
PATIENCE_MS = 60_000
LAPTOP: ViewportSize = {"width": 1366, "height": 768}
STREAMLIT_RUN = (sys.executable, "-m", "streamlit", "run", "app.py")


def find_browser() -> str | None:
    """The headless shell has no window to draw, and so is the fastest."""
    first = os.environ.get("TEXTGRAPH_BROWSER", "chromium-headless-shell")
    names = (first, "chromium", "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def browser() -> Iterator[Browser]:
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find_browser())


@contextmanager
def server(
    home: Path, command: Sequence[str] = STREAMLIT_RUN, cwd: Path = ROOT, last: Sequence[str] = ()
) -> Iterator[str]:
    """Start the app on a workspace and yield its address. Its workers end with it.

    `last` are arguments to put after all others.
    """
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    options = ["--server.port", str(port), "--server.headless", "true"]
    environment = {**os.environ, "TEXTGRAPH_HOME": str(home)}
    process = subprocess.Popen(
        [*command, *options, *last], cwd=cwd, env=environment, stdout=subprocess.DEVNULL
    )
    try:
        _wait_until_up(port, process)
        yield f"http://localhost:{port}"
    finally:
        with suppress(psutil.Error):
            for worker in psutil.Process(process.pid).children(recursive=True):
                worker.kill()
        process.kill()
        process.wait()


def _wait_until_up(port: int, process: "subprocess.Popen[bytes]") -> None:
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    deadline = time.monotonic() + PATIENCE_MS / 1000
    while process.poll() is None and time.monotonic() < deadline:
        with suppress(OSError), direct.open(f"http://127.0.0.1:{port}/_stcore/health"):
            return
        time.sleep(0.05)
    raise RuntimeError("The server did not start.")


class App:
    """One browser tab on the app."""

    def __init__(self, browser: Browser, address: str, **context: Any) -> None:
        self.address = address
        self.page: Page = browser.new_page(viewport=LAPTOP, **context)
        self.page.set_default_timeout(PATIENCE_MS)
        self.requests: list[str] = []
        self.failures: list[str] = []
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.page.on("pageerror", lambda error: self.failures.append(str(error)))

    def open(self, path: str = "") -> None:
        self.page.goto(f"{self.address}/{path}")
        self.page.locator(".st-key-Dataset_picker input").wait_for()
        self.settle()

    def settle(self) -> None:
        """Wait until no rerun has been under way for a moment."""
        self.page.wait_for_function(
            """(since) => {
              const app = document.querySelector("[data-testid=stApp]");
              const idle = app?.dataset.testScriptState === "notRunning";
              if (!idle || window.settling?.since !== since) {
                window.settling = { since, at: performance.now() };
              }
              return performance.now() - window.settling.at > 250;
            }""",
            arg=time.monotonic(),
        )

    def go(self, page: str) -> None:
        self.page.get_by_role("link", name=page, exact=True).click()
        expect(self.page).to_have_title(f"{page} · TextGraph Lab")
        self.settle()

    def press(self, name: str) -> None:
        self.control(name).click()
        self.settle()

    def save_menu(self, number: int = 0) -> None:
        """Open that of a graph or a chart."""
        self.page.locator("[class*=st-key-save-] button").nth(number).click()
        self.settle()

    def control(self, name: str) -> Locator:
        as_button, as_radio = (
            self.page.get_by_role(role, name=name, exact=True) for role in ("button", "radio")
        )
        return as_button.or_(as_radio).filter(visible=True).first

    def type(self, label: str, text: str) -> None:
        field = self.page.get_by_label(label, exact=True).and_(self.page.locator("input"))
        field.fill(text)
        field.press("Enter")
        self.settle()

    def choose(self, label: str, option: str) -> None:
        self.page.get_by_role("combobox", name=label).first.click()
        self.page.get_by_role("option", name=option).first.click()
        self.settle()

    def upload(self, path: Path) -> None:
        self.page.locator("input[type=file]").first.set_input_files(path)

    def text(self, words: str) -> Locator:
        return self.page.get_by_text(words).filter(visible=True).first

    @property
    def graph(self) -> Locator:
        """The graph component, once it has drawn."""
        return self.page.locator(".tg", has=self.page.locator(".edge-count:not(:empty)")).first

    def edges(self) -> int:
        return int(self.graph.locator(".edge-count").inner_text().split()[0])

    def boxes(self) -> dict[str, dict[str, float]]:
        """Where each node is really drawn, in the page's pixels."""
        found: dict[str, dict[str, float]] = self.graph.evaluate(
            """({ panel: { network: { network, nodes, container } } }) => {
              network.redraw();
              const { left, top } = container.getBoundingClientRect();
              return Object.fromEntries(nodes.getIds().map((id) => {
                const { x, y } = network.canvasToDOM(network.getPosition(id));
                const { width, height } = network.body.nodes[id].shape;
                const font = nodes.get(id).font.size * network.getScale();
                return [id, { x: left + x, y: top + y, width, height, font }];
              }));
            }"""
        )
        return found

    def click_node(self, node: str) -> None:
        box = self.boxes()[node]
        self.page.mouse.click(box["x"], box["y"])

    def hold_slider_at(self, value: int) -> None:
        """Drag the graph's slider, and keep the button down."""
        slider = self.graph.locator("input[type=range]")
        box = slider.bounding_box()
        assert box
        low, high, now = slider.evaluate("(input) => [+input.min, +input.max, +input.value]")
        start, end = (
            box["x"] + 8 + (box["width"] - 16) * (at - low) / (high - low) for at in (now, value)
        )
        self.page.mouse.move(start, box["y"] + box["height"] / 2)
        self.page.mouse.down()
        self.page.mouse.move(end, box["y"] + box["height"] / 2, steps=6)

    def click_table_row(self, row: int = 0, table: int = 0, x: int = 30) -> None:
        cells = self.page.get_by_test_id("stDataFrame").nth(table)
        cells.locator("canvas").first.wait_for()
        cells.hover(position={"x": x, "y": 50 + 33 * row})
        cells.click(position={"x": x + 2, "y": 50 + 33 * row}, delay=40)

    def click_point(self, point: Locator) -> None:
        """Plotly takes a click only on a point that it has seen the pointer over."""
        box = point.bounding_box()
        assert box
        self.page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, steps=3)
        self.page.locator(".hovertext").first.wait_for()
        self.settle()  # or it may still have a point that the pointer passed on its way
        self.page.mouse.down()
        self.page.mouse.up()
