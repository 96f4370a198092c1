"""A message changes an answer: on the first screen, on a puzzle, and through the lessons."""

import re
from decimal import Decimal

import networkx as nx
import numpy as np
import pytest
from playwright.sync_api import expect

from textgraph_core import Request, Workspace, train
from textgraph_ui.learn.lessons import LESSONS

CAPTIONS = "({ panel }) => panel.network.names.map(({ text }) => text)"
# What sticks out of the window, or lies over another control.
MISFITS = """() => {
  const main = document.querySelector("[data-testid=stMain]");
  const shadows = [...main.querySelectorAll("*")].map((one) => one.shadowRoot).filter(Boolean);
  const selector = "button, .toolbar input, .katex-html > *, .tg-facts";
  const boxes = [main, ...shadows]
    .flatMap((root) => [...root.querySelectorAll(selector)])
    .filter((one) => one.checkVisibility({ opacityProperty: true }))
    .map((one) => [one.textContent, one.getBoundingClientRect()]);
  const meet = (a, b) =>
    Math.min(a.right, b.right) - Math.max(a.left, b.left) > 3 &&
    Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 3;
  const misfits = ([, box], place) =>
    box.right > innerWidth || boxes.slice(place + 1).some(([, other]) => meet(box, other));
  return boxes.filter(misfits).map(([text]) => text);
}"""
HAS_DOTS = """(canvas) =>
  canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.some(Boolean)"""


def verdict(app):
    return app.page.locator(".tg-verdict")


def test_the_first_screen_turns_on_one_edge(app, look):
    app.open()
    expect(verdict(app)).to_contain_text("negative")
    worth, with_edges, without = map(
        Decimal,
        re.findall(r"[-+]?\d+\.\d+", app.text("The edges are worth").locator("..").inner_text()),
    )
    assert worth == with_edges - without > 5
    look("opening")
    app.press("Cut this edge")
    expect(verdict(app)).to_contain_text("positive")
    assert app.edges() == 6
    app.press("Undo")
    app.text("Cut all edges").click()
    expect(verdict(app)).to_contain_text("positive")
    expect(app.graph.locator(".edge-count")).to_have_text("0 edges")
    app.type("Your own text", "I love this movie")
    expect(app.graph.locator(".edge-count")).to_have_text("5 edges")
    assert verdict(app).inner_text().split()[0] == "positive"
    app.type("Your own text", "这部电影不好看")
    expect(verdict(app)).to_contain_text("差评")


def test_good_turns_as_the_messages_arrive(app, look):
    app.open()
    good = app.graph.locator(".text .word", has_text="good")
    app.press("Start")
    expect(good).to_have_css("background-color", re.compile("230, 159, 0"))
    assert any(caption.startswith("positive") for caption in app.graph.evaluate(CAPTIONS))
    app.control("▶ Play").click()
    app.page.wait_for_function(
        HAS_DOTS,
        arg=app.graph.locator(".dots").element_handle(),
    )
    expect(app.page).to_have_url(re.compile("round=2"))
    expect(good).to_have_css("background-color", re.compile("0, 114, 178"))
    look("played")


def test_a_users_own_run_plays_and_lists_what_its_edges_turn(app, look, home):
    request = Request(model="window-gcn", settings={"epochs": 3})
    run = train(Workspace().dataset("puzzle-negation"), request)
    Workspace(home).add_run(run)
    app.open(f"errors?run={run.info.id}&errors=edges")
    numbers = app.text("With every edge cut").inner_text()
    without, _, with_edges = map(int, re.findall(r"\d+", numbers))
    right, wrong = (
        int(re.search(r"\d+", one)[0])
        for one in app.page.get_by_text("Edges put").all_inner_texts()
    )
    assert with_edges - without == right - wrong > 0
    look("lists")
    app.click_table_row()
    expect(verdict(app)).to_contain_text("✓")
    app.press("Round 2")
    assert app.graph.evaluate(CAPTIONS)
    app.text("Cut all edges").click()
    expect(verdict(app)).to_contain_text("✗")


def test_a_puzzle_trains_again_and_its_curve_grows(app, look, home):
    stored = Workspace(home).runs()
    app.open("?dataset=puzzle-order")
    curve = app.page.locator(".st-key-curve")
    expect(curve).to_contain_text("A generated puzzle")
    expect(curve).to_contain_text("100% right")
    app.hold_slider_at(2)
    app.page.mouse.up()
    expect(curve.locator(".scatterlayer .point")).to_have_count(2)
    app.text("Directed").click()
    expect(curve).to_contain_text(re.compile(r"[45]\d% right"))
    expect(curve.locator(".scatterlayer .point")).to_have_count(1)
    look("undirected")
    app.press("3")
    expect(app.graph.locator(".player button")).to_have_count(6)
    app.press("kNN")
    expect(curve.locator(".xtitle")).to_have_text("k")
    expect(curve).to_contain_text("% right")
    assert Workspace(home).runs() == stored


@pytest.mark.parametrize("run", ["sample-news-texting", "sample-news-pdgcn"])
def test_window_and_knn_side_by_side(app, look, run):
    app.open(f"?run={run}&text=The doctor told the striker and a nurse about football")
    app.press("kNN")
    app.hold_slider_at(1)
    app.page.mouse.up()
    app.settle()
    pairs = app.graph.evaluate(
        "({ panel }) => panel.activeEdges().map(({ a, b }) => [a, b].sort().join())"
    )
    assert "doctor,nurse" in pairs
    app.press("Both")
    expect(app.page.locator(".tg .slider-name")).to_have_text(["window 3", "k 1"])
    look(run)


@pytest.mark.parametrize(
    ("sentence", "dataset"),
    [
        ("The soup was never really tasty", "sample-reviews"),
        ("这家店的服务不太好", "sample-reviews-zh"),
    ],
)
def test_a_class_goes_through_the_lessons(app, look, sentence, dataset):
    app.open()
    app.type("Your own text", sentence)
    app.go("Learn")
    expect(app.page).to_have_url(re.compile(f"dataset={dataset}(&|$)"))
    question = app.page.locator(".st-key-question")
    for number, lesson in enumerate(LESSONS.values(), start=1):
        expect(app.text(lesson.title)).to_be_visible()
        expect(
            app.page.get_by_label("Your sentence", exact=True).and_(app.page.locator("input"))
        ).to_have_value(sentence)
        expect(question).to_contain_text("Predict.")
        question.get_by_role("button").first.click()
        expect(question).to_contain_text(re.compile("[✓✗]"))
        app.settle()
        expect(app.page.locator(".katex-error, .tg-notice.error")).to_have_count(0)
        look(f"{dataset}-{number}")
        if number < len(LESSONS):
            app.press("Next")


def numbers_in(table):
    rows = table.evaluate("(t) => [...t.rows].map((r) => [...r.cells].map((c) => c.textContent))")
    return np.array([[float(cell.strip("%") or "nan") for cell in row[1:]] for row in rows[1:]])


def test_a_whole_prediction_can_be_worked_from_the_screen(app):
    app.open("learn?lesson=message")
    tables = app.page.locator(".tg-facts.sum")
    *senders, a, new_state = numbers_in(tables.first)
    degrees, weights, states = (
        np.array(senders)[:, 0],
        np.array(senders)[:, 1],
        np.array(senders)[:, 2:],
    )
    np.testing.assert_allclose(weights, 1 / np.sqrt(len(senders) * degrees), atol=6e-4)
    np.testing.assert_allclose(weights @ states, a[2:], atol=6e-3)
    np.testing.assert_array_equal(a[2:].clip(min=0), new_state[2:])

    app.press("3 Readout")
    app.press("A")
    pooled, layer, answer = (numbers_in(tables.nth(place)) for place in range(3))
    np.testing.assert_allclose(pooled[-2, 0] * new_state[2:], pooled[-2, 1:], atol=1.2e-3)
    np.testing.assert_allclose(pooled[:-1, 1:].sum(axis=0), pooled[-1, 1:], atol=1e-9)
    np.testing.assert_array_equal(layer[:-1, 0], pooled[-1, 1:])
    logits = layer[:-1, 0] @ layer[:-1, 1:] + layer[-1, 1:]
    np.testing.assert_allclose(logits, answer[:, 0], atol=4e-3)
    temperature = float(
        re.search(r"temperature, ([\d.]+\d)", app.text("temperature").inner_text())[1]
    )
    shares = np.exp(logits / temperature)
    np.testing.assert_allclose(100 * shares / shares.sum(), answer[:, 2], atol=0.2)

    app.press("2 Messages")
    app.choose("Dataset", "Sample news")
    app.choose("Run", "TextLevelGNN")
    expect(app.page.locator(".katex annotation").last).to_contain_text(r"\max(")


def test_pdgcns_graph_grows_from_its_counts(app):
    app.open("learn?lesson=pdgcn&dataset=sample-news")
    few = app.edges()
    app.hold_slider_at(app.graph.evaluate("({ panel }) => panel.scene.slider.high"))
    assert app.edges() > 2 * few
    app.page.mouse.up()
    app.press("Unknown words")
    expect(app.text("the estimate")).to_be_visible()
    app.press("Orthogonality")
    expect(app.page.locator(".js-plotly-plot")).to_have_count(2)


def test_labels_are_joined_by_shared_words_and_a_word_brings_all_its_edges(app, look):
    app.open("labels?dataset=sample-news")
    edges = "({ panel }) => panel.activeEdges().map(({ a, b }) => [a, b])"
    graph = nx.Graph(app.graph.evaluate(edges))
    assert nx.is_connected(graph)
    app.click_node("label sport")
    expect(app.page.locator(".st-key-label_card")).to_contain_text("sport")

    app.type("Word", "the")
    own = [label for word, label in app.graph.evaluate(edges) if word == "the"]
    assert len(own) == 6
    look("word")
    for label in own:
        boxes = app.boxes()
        ends = np.array([[boxes[node][axis] for axis in "xy"] for node in ("the", label)])
        spots = (ends[0] + share * (ends[1] - ends[0]) for share in np.linspace(0.2, 0.9, 15))
        free = next(
            (x, y)
            for x, y in spots
            if all(
                abs(x - b["x"]) > b["width"] / 2 + 3 or abs(y - b["y"]) > b["height"] / 2 + 3
                for b in boxes.values()
            )
        )
        app.page.mouse.click(*free)
        expect(app.page.locator(".st-key-evidence")).to_contain_text(
            f"the – {label.removeprefix('label ')}"
        )
        app.settle()


@pytest.mark.parametrize(
    "view",
    [
        "?dataset=sample-news&word=company&cut=a~rare",
        "?dataset=puzzle-distance&graph=both",
        "learn?lesson=message&guess=message-No",
        "learn?lesson=message&dataset=sample-news",
        "learn?lesson=readout&guess=readout-A",
        "errors?dataset=sample-news",
    ],
)
def test_nothing_overlaps_or_runs_off_a_projector(app, look, view):
    app.page.set_viewport_size({"width": 1024, "height": 768})
    app.open(f"{view}&present=1")
    app.page.wait_for_timeout(300)
    look(re.sub(r"\W", "-", view))
    assert app.page.evaluate(MISFITS) == []
