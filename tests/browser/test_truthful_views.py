"""The screen shows what the model got, counts what it cuts off, and keeps what was selected."""

import re
import shutil
import time

import networkx as nx
import numpy as np
import pytest
from playwright.sync_api import expect

from tests.support import ROOT, dataset_of, toy_rows
from textgraph_core import Request, Workspace, adopt_texts, train

LONG_SENTENCE = (
    "The minister told the bank that the club and its striker would not be sold before the "
    "election, as doctors zzyzx warned of a new virus"
)


@pytest.fixture(scope="module")
def knn_run(home):
    request = Request(model="knn-sgc", settings={"epochs": 1}, calibrate=False)
    run = train(Workspace().dataset("sample-news"), request)
    Workspace(home).add_run(run)
    return run.info.id


@pytest.mark.parametrize(("edits", "k"), [("removed=whatever,the", 4), ("reach=14", 14)])
def test_the_picture_has_the_k_of_the_prediction_and_the_download(app, knn_run, edits, k):
    app.open(f"?run={knn_run}&doc=102&{edits}")
    app.press("Save")
    with app.page.expect_download() as waiting:
        app.page.get_by_role("button", name="GraphML").click()
    assert app.edges() == nx.read_graphml(waiting.value.path()).number_of_edges()
    expect(app.graph.locator(".slider-name")).to_have_text(f"k {k}")


def heatmap(app):
    plot = app.page.locator(".js-plotly-plot").first
    expect(plot.locator(".heatmap-label").first).to_be_visible()
    names, cells = plot.evaluate("(plot) => [plot.layout.yaxis.ticktext, plot.data[0].text]")
    return names, np.array([[float(cell or 0) for cell in row] for row in cells])


@pytest.mark.parametrize("dataset", ["sample-news", "r8"])
def test_the_pdgcn_lesson_adds_up_and_counts_what_it_leaves_out(app, look, dataset):
    app.open(f"learn?dataset={dataset}&lesson=pdgcn&step=sum&text={LONG_SENTENCE}")
    names, cells = heatmap(app)
    np.testing.assert_allclose(cells[:-1].sum(axis=0), cells[-1], atol=1e-9)
    assert re.fullmatch(r"\d+ other words", names[-2])
    expect(app.text("zzyzx")).to_be_visible()
    look(dataset)
    app.press("Shares")
    if dataset == "r8":
        expect(app.text("The 6 likeliest of 8 labels")).to_be_visible()
    np.testing.assert_allclose(heatmap(app)[1][:, :-1].sum(axis=1), 1)
    look(f"{dataset}-shares")


def test_a_words_bars_add_up_to_its_documents(app):
    app.open("labels?dataset=r8&lookup=said")
    total = re.sub(r"\D", "", app.text("training documents").inner_text())
    counts = app.page.locator(".tg-bars .tg-value").all_inner_texts()
    assert sum(int(count.replace(",", "")) for count in counts) == int(total)


def test_a_long_text_counts_its_positions_and_edges(app):
    app.open(f"?view=arcs&text={'+'.join(f'w{n}' for n in range(300))}")
    assert app.graph.locator(".edge-count").inner_text() == "237 of 597 edges"
    expect(app.graph.locator(".remark")).to_contain_text("Positions 1–120 of 300")
    app.press("Graph")
    expect(app.graph.locator(".edge-count")).to_contain_text(" of 597 edges")


@pytest.mark.parametrize(
    "view",
    [
        "?",
        "?pane=models",
        "errors?",
        "errors?errors=doubtful",
        "apply?",
        "learn?lesson=readout&guess=readout-A",
    ],
)
def test_a_stored_uncalibrated_run_says_so(app, home, view):
    shutil.unpack_archive(ROOT / "tests/runs/format-1.zip", home)
    app.open(f"{view}&run=texting-old")
    assert app.text("This run is uncalibrated").is_visible()


def test_a_run_that_gives_one_label_says_so_with_its_score(app, home):
    rows = [(text, label, "train") for text, label in toy_rows()]
    rows += [("barn wheat plough", "farm", "test"), ("barn wheat meadow", "weather", "test")]
    dataset = dataset_of(rows, ("text", "label", "split"))
    Workspace(home).add_dataset(dataset)
    Workspace(home).add_run(train(dataset, Request(model="tfidf")))
    for page in ("errors", "train", "compare"):
        app.open(f"{page}?dataset={dataset.info.id}")
        assert app.text("gives every document the label 'farm'").is_visible()
        assert app.text("never trained on 'weather'").is_visible()


def test_one_chinese_word_switches_no_model(app):
    app.open("?dataset=sample-news")
    app.type("Your own text", "The Chinese firm 华为 reported record profits")
    assert "dataset=sample-news" in app.page.url


def test_the_label_graph_keeps_the_word_and_the_edge(app):
    app.open("labels?dataset=sample-news")
    evidence = app.page.locator(".st-key-evidence")
    app.type("Word", "bank")
    assert evidence.inner_text().startswith("bank – business")
    assert "bank" not in app.page.url
    app.type("Word", "")

    word, label = app.graph.evaluate("({ panel }) => Object.values(panel.activeEdges().at(-1))")[:2]
    app.graph.evaluate("({ panel }, ends) => panel.selectEdge(...ends)", [word, label])
    edge = f"{word} – {label.removeprefix('label ')}"
    expect(evidence).to_contain_text(edge)
    app.settle()
    app.page.reload()
    expect(evidence).to_contain_text(edge)


def test_a_disagreement_opens_the_two_runs_even_across_versions(app, look, home, toy):
    workspace, grown = Workspace(home), adopt_texts(toy, {"barn wheat plough": "farm"})
    weak = Request(model="pdgcn", settings={"epochs": 1, "learning_rate": 1e-6}, name="Earlier")
    runs = [
        train(grown, Request(model="pdgcn", name="Grown")),
        train(toy, weak),
        train(grown, Request(model="tfidf", name="Newest")),
    ]
    for dataset in (toy, grown):
        workspace.add_dataset(dataset)
    for run in runs:
        workspace.add_run(run)
    app.open(f"compare?dataset={grown.info.id}&first={runs[1].info.id}&second={runs[0].info.id}")
    assert app.text("McNemar").is_visible()
    app.click_table_row(table=1)
    cards = app.page.get_by_test_id("stHtml").filter(has_text="because of")
    expect(cards).to_contain_text(["Earlier", "Grown"])
    assert len(set(cards.locator(".tg-verdict .tg-chip").all_inner_texts())) == cards.count() == 2


def test_editing_a_typed_text_shows_now_and_before(app):
    app.open("?dataset=sample-news&text=The bank raised its rates")
    app.press("Edit")
    app.page.locator("textarea").fill("The striker scored in the cup final")
    app.press("Apply")
    expect(app.page.locator(".tg-verdict")).to_contain_text("sport")
    assert app.text("Before").is_visible()
    assert "striker" not in app.page.url
    app.press("Undo")
    expect(app.page.locator(".tg-verdict")).to_contain_text("business")


def test_arrow_keys_lose_no_press_when_the_server_answers(app):
    app.open()
    app.graph.locator("input[type=range]").focus()
    keys = ["ArrowRight"] * 7 + ["ArrowLeft"] * 8 + ["ArrowRight"] * 6
    for number, key in enumerate(keys):
        app.page.keyboard.press(key)
        time.sleep(0.02 * (1 + number % 7))  # so that answers arrive between presses
    app.settle()
    assert app.graph.locator(".slider-name").inner_text() == "window 8"
    expect(app.control("Retrain at window 8")).to_be_visible()


@pytest.mark.parametrize("view", ["data?", "errors?errors=causes"])
def test_a_search_stays_out_of_the_url_and_ends_with_its_dataset(app, view):
    app.open(f"{view}&dataset=sample-news")
    app.type("Search", "striker")
    assert "striker" not in app.page.url
    app.choose("Dataset", "Sample news in Chinese")
    expect(app.page.get_by_role("textbox", name="Search")).to_have_value("")


@pytest.mark.parametrize(("characters", "fits"), [(6500, True), (8000, False)])
def test_a_link_is_offered_only_if_it_opens(app, address, characters, fits):
    app.open("?dataset=sample-chinese")
    app.type("Your own text", "银行贷款" * (characters // 4))
    app.page.get_by_test_id("stPopoverButton").first.click()
    app.press("Make a link to this view")
    assert app.text("too long for a link").is_visible() != fits
    if fits:
        app.open(app.page.locator("pre").inner_text().removeprefix(address).lstrip("/"))
        expect(app.text("Typed text")).to_be_visible()


def test_back_restores_the_view_before(app):
    app.open("errors")
    app.press("By label")
    app.page.wait_for_timeout(1500)  # sooner, it could not be told from a click's outdated URL
    app.page.go_back()
    expect(app.text("Click a cell for its documents")).to_be_visible()
