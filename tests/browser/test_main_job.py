import re
from itertools import combinations

import pytest
from playwright.sync_api import expect

from benchmarks import driver
from tests.support import csv_text, noisy_rows
from textgraph_core import Workspace

PAGES = {
    "errors": "wrong of",
    "learn": "Predict.",
    "labels": "training documents",
    "data": "model-written",
    "train": "Device:",
    "compare": "Where two runs disagree",
    "apply": "automated",
    "": "Why",
}


@pytest.mark.parametrize(("path", "words"), PAGES.items())
def test_a_direct_link_opens_each_page(app, path, words):
    """The first of these is the very first request that the server gets."""
    app.open(path)
    expect(app.text(words)).to_be_visible()
    expect(app.page.get_by_role("link", name="Document graph")).to_be_visible()
    expect(app.page.locator(".tg-notice.error")).to_have_count(0)


def test_upload_train_reload_and_study_an_error(app, look, tmp_path):
    rows = noisy_rows(100, 0.2)
    (tmp_path / "topics.csv").write_text(
        csv_text(rows, header=("Message", "Topic"), delimiter=";"), encoding="utf-16"
    )
    app.open("data?data=upload")
    app.upload(tmp_path / "topics.csv")
    expect(app.text("300 documents")).to_be_visible()
    expect(app.text("Delimiter: semicolon")).to_be_visible()
    look("upload")
    app.press("Add this dataset")
    app.press("Train on it")

    app.text("Advanced settings").click()
    app.page.get_by_role("tab", name="Training").click()
    app.type("Epochs", "9000")
    app.type("Patience", "9000")
    app.page.locator(".st-key-start_training button").click()
    running = app.page.get_by_text(re.compile(r"Epoch \d+ of 9000 · at most .* left"))
    expect(running).to_be_visible()
    app.page.reload()
    expect(running).to_be_visible()
    look("training")
    app.go("Learn")  # another page answers meanwhile
    app.go("Train")
    app.control("Stop and keep the best epoch").click()
    expect(app.page.locator(".st-key-run_card")).to_contain_text("stopped")
    app.press("See its errors")

    expect(app.page.locator(".scatterlayer .point").first).to_be_visible()
    cells = app.page.locator(".js-plotly-plot").evaluate(
        "({ data: [, at] }) => [[...at.x], [...at.y]]"
    )
    error = next(place for place, (x, y) in enumerate(zip(*cells, strict=True)) if x != y)
    app.click_point(app.page.locator(".scatterlayer .point").nth(error))
    expect(app.text("predicted as")).to_be_visible()
    expect(app.control("All errors")).to_be_visible()
    app.settle()
    look("errors")
    app.click_table_row()
    expect(app.page.locator(".tg-verdict")).to_contain_text("✗")

    app.settle()
    edges, places = app.edges(), app.boxes()
    app.hold_slider_at(7)
    assert app.edges() > edges
    assert app.boxes() == places
    expect(app.graph.locator(".new-count")).to_have_text(f"{app.edges() - edges} new")
    expect(app.control("Retrain at window 7")).to_have_count(
        0
    )  # nothing has reached the server yet
    app.page.mouse.up()
    expect(app.text("as trained, 3")).to_be_visible()
    app.settle()
    assert app.boxes() == places

    word = next(iter(places))
    app.click_node(word)
    expect(app.graph.locator(".text .selected").first).to_have_text(word)
    expect(app.page.locator(".st-key-inspector")).to_contain_text(f"{word} pushes")
    look("word")
    app.press("Retrain at window 7")
    expect(app.page.locator(".st-key-running_job")).to_contain_text("window 7")
    app.control("Stop and keep the best epoch").click()
    expect(app.page.locator(".st-key-running_job")).to_have_count(0)


@pytest.mark.parametrize(
    ("dataset", "extra"),
    [
        ("sample-news", ""),
        ("sample-chinese", ""),
        ("sample-news", "&present=1"),
        ("sample-news", "&shown=150"),
    ],
)
def test_a_long_document_is_no_hairball(app, dataset, extra):
    longest = Workspace().dataset(dataset).frame.text.str.len().idxmax()
    app.open(f"?dataset={dataset}&doc={longest}&reach=6{extra}")
    boxes = app.boxes()
    expect(app.graph.locator(".word-count")).to_contain_text(f"{len(boxes)} of ")
    assert min(box["font"] for box in boxes.values()) >= (20 if "present" in extra else 12)
    for one, other in combinations(boxes.values(), 2):
        assert (
            abs(one["x"] - other["x"]) >= (one["width"] + other["width"]) / 2
            or abs(one["y"] - other["y"]) >= (one["height"] + other["height"]) / 2
        )
    frame = app.graph.bounding_box()
    assert frame["y"] + frame["height"] <= 768


def test_typed_text_the_three_views_and_what_if(app, browser, address):
    app.open()
    app.type("Your own text", "I love this movie")
    assert app.edges() == 5
    app.press("Arcs")
    expect(app.graph.locator(".drawing path")).to_have_count(5)
    app.press("Matrix")
    expect(app.graph.locator(".drawing rect.word")).to_have_count(10)
    app.press("Graph")

    boxes = app.boxes()
    app.page.mouse.click(*((boxes["i"][axis] + boxes["love"][axis]) / 2 for axis in "xy"))
    app.press("Remove this edge")
    assert app.edges() == 4
    app.graph.locator(".text .word", has_text="movie").click()
    app.press("Remove this word")
    assert app.edges() == 2
    expect(app.text("Before")).to_be_visible()
    assert app.boxes().keys() == boxes.keys()
    assert "love" not in app.page.url
    assert "movie" not in app.page.url

    app.page.get_by_test_id("stPopoverButton").first.click()
    app.press("Make a link to this view")
    other = driver.App(browser, address)
    app.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    app.press("Copy")
    link = app.page.evaluate("navigator.clipboard.readText()")
    other.open(link.removeprefix(address).lstrip("/"))
    assert other.edges() == 2
    expect(other.page.locator(".tg-verdict")).to_have_text(
        app.page.locator(".tg-verdict").inner_text()
    )
    other.page.close()

    app.page.keyboard.press("Escape")
    app.press("Undo")
    app.press("Undo")
    assert app.edges() == 5


def test_dragging_k(app):
    app.open("?run=sample-chinese-knn-sgc")
    edges, places = app.edges(), app.boxes()
    app.hold_slider_at(1)
    expect(app.graph.locator(".slider-name")).to_have_text("k 1")
    assert app.edges() < min(edges, len(places))
    app.page.mouse.up()
    expect(app.control("Retrain at k 1")).to_be_visible()
    assert app.boxes() == places


def test_editing_a_document_and_typing_in_the_other_language(app):
    app.open("?dataset=sample-news&reach=6")
    app.press("Edit")
    app.page.locator("textarea").fill("The striker scored in the cup final")
    app.press("Apply")
    expect(app.page.locator(".tg-verdict")).to_contain_text("sport")
    expect(app.text("(edited)")).to_be_visible()
    expect(app.text("Before")).to_be_visible()
    app.type("Your own text", "央行宣布下调利率，股市大涨")
    expect(app.page.locator(".tg-verdict")).to_contain_text("财经")
    expect(app.text("Switched to Sample news in Chinese")).to_be_visible()


def test_an_uploaded_vector_file_is_checked_and_then_used(app, look, tmp_path):
    (tmp_path / "junk.txt").write_text("not a vector\n")
    (tmp_path / "tiny.txt").write_text("the 1 0\nbank 0 1\n")
    app.open("train?dataset=sample-news&model=textlevel")
    app.text("Advanced settings").click()
    app.page.get_by_role("tab", name="Words").click()
    upload = app.page.locator(".st-key-vectors_upload input").set_input_files
    upload(tmp_path / "junk.txt")
    expect(app.text("Line 1 of junk.txt")).to_be_visible()
    upload(tmp_path / "tiny.txt")
    expect(app.page.get_by_role("combobox", name="Word vectors")).to_have_value("tiny.txt")
    look("form")
    app.page.locator(".st-key-start_training button").click()
    expect(app.text("Word vectors: tiny.txt")).to_be_visible()


def test_a_missing_item_is_named_and_a_bag_of_words_has_no_slider(app):
    app.open("?run=gone-1234")
    expect(app.text("The run 'gone-1234' is not in this workspace")).to_be_visible()
    app.choose("Run", "PDGCN")
    expect(app.text("These scores are exact")).to_be_visible()
    expect(app.graph.locator("input[type=range]")).to_be_hidden()


def test_the_label_graph_of_r8_works_before_r8_is_fetched(app):
    app.open("labels?dataset=r8")
    words = len(app.boxes())
    app.hold_slider_at(10)
    assert len(app.boxes()) > words
    app.page.mouse.up()
    app.settle()
    edges = app.edges()
    app.text("Word–word edges").click()
    app.settle()
    assert app.edges() > edges
    app.click_node("oil")
    expect(app.page.locator(".st-key-evidence")).to_contain_text("oil – crude")
    app.type("Word", "Port")
    expect(app.page.locator(".st-key-evidence")).to_contain_text("port – ship")
    app.press("One document")
    assert {"bank", "label interest"} <= app.boxes().keys()
    app.go("Errors")
    expect(app.control("Fetch R8")).to_be_visible()
