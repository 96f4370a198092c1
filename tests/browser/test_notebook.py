"""The example notebook runs, and its pictures work with no server and no network."""

import nbformat
from nbclient import NotebookClient
from playwright.sync_api import expect

from tests.support import ROOT


def test_the_example(browser, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    notebook = nbformat.read(ROOT / "examples/tour.ipynb", as_version=4)
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert [output.output_type for output in outputs] == ["execute_result"] * 6

    page, requests = browser.new_page(offline=True), []
    page.on("request", lambda request: requests.append(request.url))
    page.set_content("".join(output.data["text/html"] for output in outputs))
    expect(page.get_by_text("wrong of 126 test documents")).to_be_visible()
    assert page.get_by_alt_text("The confusion matrix").evaluate("(img) => img.naturalWidth") > 0
    expect(page.get_by_role("cell", name="first-word")).to_be_visible()

    error, labels, own = (page.frame_locator("iframe").nth(number) for number in range(3))
    expect(error.locator("h1")).to_contain_text("Labelled: ")
    expect(error.locator(".legend .key")).to_have_count(2)
    expect(own.locator(".edge-count")).to_have_text("13 edges")
    for frame in (error, labels):
        expect(frame.locator(".edge-count")).to_contain_text("edges")
        before = frame.locator(".edge-count").inner_text()
        frame.locator("input[type=range]").fill("9")
        expect(frame.locator(".edge-count")).not_to_have_text(before)
    assert [url for url in requests if not url.startswith("data:")] == []
    page.close()
