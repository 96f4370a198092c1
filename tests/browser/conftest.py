import os
import re
from pathlib import Path

import pytest

from benchmarks import driver


@pytest.fixture(scope="module")
def browser():
    if driver.find_browser() is None:
        if os.environ.get("TEXTGRAPH_REQUIRE_BROWSER"):
            pytest.fail("Chromium is required here, and was not found")
        pytest.skip("no Chromium was found; set TEXTGRAPH_BROWSER to a browser's path")
    with driver.browser() as launched:
        yield launched


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("home")


@pytest.fixture(scope="module")
def address(browser, home):  # without a browser, no server need start
    with driver.server(home) as started:
        yield started


@pytest.fixture(scope="module")
def locale():
    return "en-US"


@pytest.fixture(scope="module")
def tab(browser, address, locale):
    """A new one would compile Streamlit's scripts again, which takes longer than most tests."""
    return driver.App(browser, address, locale=locale)


@pytest.fixture
def app(tab, address, request):
    """A new session that must ask no other host for anything, and meet no failure of ours."""
    tab.requests.clear()
    tab.failures.clear()
    tab.page.set_viewport_size(driver.LAPTOP)
    yield tab
    if folder := os.environ.get("TEXTGRAPH_SCREENSHOTS"):
        tab.page.screenshot(path=Path(folder, f"{request.node.originalname}.png"))
    unexpected = tab.page.get_by_text(re.compile("Something unexpected|意外错误")).all_inner_texts()
    tab.page.goto(f"{address}/_stcore/health")  # which ends the session
    tab.page.mouse.move(0, 0)
    assert [url for url in tab.requests if not url.startswith((address, "data:", "blob:"))] == []
    assert tab.failures + unexpected == []


@pytest.fixture
def look_at(request):
    """With TEXTGRAPH_SCREENSHOTS set to a folder, saves the steps of a test there."""

    def save(tab, step):
        if folder := os.environ.get("TEXTGRAPH_SCREENSHOTS"):
            tab.page.wait_for_timeout(500)
            tab.page.screenshot(path=Path(folder, f"{request.node.originalname}-{step}.png"))

    return save


@pytest.fixture
def look(app, look_at):
    return lambda step: look_at(app, step)
