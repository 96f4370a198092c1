"""Recipes, and graphs other than the plain window, in the app."""

from itertools import combinations

import networkx as nx
import pytest
from playwright.sync_api import expect

from benchmarks import driver
from tests.support import needs_parser
from textgraph_core import Request, Workspace, register_graph, train

STAR = "def star(words):\n    return [({}, i) for i in range(len(words))]\n"


@pytest.fixture(scope="module")
def graphs_file(home):
    path = home / "my_graphs.py"
    path.write_text(STAR.format(0))
    return path


@pytest.fixture(scope="module")
def address(browser, home, graphs_file, toy):
    Workspace(home).add_dataset(toy)
    with driver.server(home, last=["--", "--graphs", str(graphs_file)]) as started:
        yield started


def stored(home, dataset, model="texting", **settings):
    request = Request(model=model, settings={"epochs": 2, **settings}, calibrate=False)
    run = train(dataset, request)
    Workspace(home).add_run(run)
    return run.info.id


def test_a_students_graph_trains_draws_explains_and_sweeps(app, look, toy, graphs_file):
    app.open(f"train?dataset={toy.info.id}&model=gcn")
    app.choose("Graph", "star")
    expect(app.page.get_by_label("Window", exact=True)).to_have_count(0)
    app.page.locator(".st-key-start_training button").click()
    expect(app.page.locator(".st-key-run_card")).to_contain_text("GCN, graph star (tuned)")
    app.press("See its graphs")
    app.type("Your own text", "barn wheat tide plough")
    ends = "({ panel }) => panel.activeEdges().map(({ a, b }) => [a, b].sort().join())"
    assert sorted(app.graph.evaluate(ends)) == ["barn,plough", "barn,tide", "barn,wheat"]
    expect(app.text("Top edges: barn–")).to_be_visible()
    expect(app.graph.locator("input[type=range]")).to_be_hidden()
    look("star")

    graphs_file.write_text(STAR.format(1))  # an edit takes effect at the next click
    app.press("Matrix")
    assert sorted(app.graph.evaluate(ends)) == ["barn,wheat", "plough,wheat", "tide,wheat"]

    app.go("Compare")
    app.press("Sweep a setting")
    app.choose("Model", "GCN, the lessons")
    app.choose("Setting", "Graph")
    assert app.page.get_by_label("Values", exact=True).input_value().endswith(", star")
    app.type("Values", "window, star")
    app.type("Seeds", "1")
    app.control("Start the sweep").click()
    expect(app.text("validation documents")).to_be_visible()
    expect(app.page.locator(".xtick")).to_have_text(["window", "star"])


def test_a_run_whose_graph_is_missing_names_it_and_keeps_its_errors(app, home, toy):
    register_graph("elsewhere", lambda _: [(0, 1)])
    run = stored(home, toy, graph="elsewhere")
    app.open(f"?run={run}")
    expect(app.text("The graph 'elsewhere' is not registered")).to_be_visible()
    app.go("Errors")
    expect(app.text("Click a cell for its documents")).to_be_visible()


@needs_parser
def test_a_parse_is_drawn_with_arrows_and_names(app, look, home, toy):
    run = stored(home, toy, graph="dependency")
    app.open(f"?run={run}&text=The old dog chased a cat")
    expect(app.graph.locator(".relation")).to_have_text(["det", "amod", "nsubj", "det", "dobj"])
    expect(app.graph.locator(".arrow")).to_have_count(5)
    look("arcs")
    app.press("Matrix")
    expect(app.graph.locator(".drawing rect.word")).to_have_count(5)
    app.press("Graph")
    names = app.graph.evaluate("({ panel }) => panel.network.names")
    assert sorted(name["text"] for name in names) == ["amod", "det", "det", "dobj", "nsubj"]
    for one, other in combinations(names, 2):
        assert abs(one["x"] - other["x"]) > one["width"] or abs(one["y"] - other["y"]) > 12
    app.press("Save")
    with app.page.expect_download() as waiting:
        app.page.get_by_role("button", name="GraphML").click()
    saved = nx.read_graphml(waiting.value.path())
    assert (saved.is_directed(), saved.edges["chased", "dog"]["relation"]) == (True, "nsubj")


@pytest.mark.slow
def test_train_and_compare_offer_both_recipes(app, look, toy):
    app.open(f"train?dataset={toy.info.id}&model=pdgcn")
    app.press("The paper's")
    app.page.locator(".st-key-start_training button").click()
    expect(app.page.locator(".st-key-run_card")).to_contain_text("PDGCN (paper)")
    look("train")
    app.go("Compare")
    app.press("Add the other recipe")
    app.press("Train PDGCN (tuned)")
    expect(app.page.locator(".st-key-run_card")).to_contain_text("PDGCN (tuned)")
    app.press("See its errors")
    assert app.page.get_by_role("combobox", name="Run").input_value().startswith("PDGCN (tuned)")
