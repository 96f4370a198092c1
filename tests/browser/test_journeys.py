import re

import pytest
from playwright.sync_api import expect
from python_calamine import CalamineWorkbook

from tests.support import csv_text, dataset_of, toy_rows
from textgraph_core import Request, Workspace, train
from textgraph_core.data.versions import Changes, revise
from textgraph_core.trainers import sweeps
from textgraph_core.trainers.jobs import JobQueue


@pytest.mark.slow
def test_a_student_compares_two_models_on_one_error(app, look):
    app.open("compare?dataset=sample-news&first=sample-news-texting&second=sample-news-pdgcn")
    expect(app.text("McNemar")).to_be_visible()
    look("runs")
    app.click_table_row(table=1)
    expect(app.text("TextING (tuned), after the 2020 paper")).to_be_visible()
    verdicts = {
        name: app.page.get_by_test_id("stHtml")
        .filter(has_text=f"{name} (tuned), after")
        .locator(".tg-verdict .tg-chip")
        .inner_text()
        for name in ("TextING", "PDGCN")
    }
    assert verdicts["TextING"] != verdicts["PDGCN"]
    look("models")
    app.press("Similar")
    expect(app.text("The nearest training documents")).to_be_visible()
    look("similar")
    app.go("Errors")
    app.press("Causes")
    expect(app.text("Close call (")).to_be_visible()
    look("causes")
    app.press("Map")
    app.click_point(app.page.locator(".scatterlayer .point").last)
    expect(app.page.locator(".tg-verdict")).to_be_visible()


@pytest.fixture(scope="module")
def mislabelled(home):
    """A dataset with one wrong test label, and a run on it."""
    clean = dataset_of(toy_rows())
    row = int(clean.rows("test")[0])
    wrong = revise(clean, Changes({row: "sky"}))
    dataset = dataset_of(
        list(zip(wrong.frame.text, wrong.frame.label, wrong.frame.split, strict=True)),
        ("text", "label", "split"),
    )
    run = train(dataset, Request(model="pdgcn"))
    Workspace(home).add_dataset(dataset)
    Workspace(home).add_run(run)
    return dataset, run, row


def test_a_wrong_test_label_is_corrected_on_its_graph(app, look, home, mislabelled):
    dataset, run, row = mislabelled
    app.open(f"errors?run={run.info.id}&errors=doubtful&part=held-out")
    expect(app.page.locator(".st-key-case")).to_contain_text(dataset.frame.text[row])
    app.press("Graph")
    app.press("Label")
    app.choose("Correct label", "farm")
    expect(app.text("to become farm")).to_be_visible()
    look("corrected")
    app.press("Save 1 change and retrain")
    expect(app.text("on the original test labels")).to_be_visible()
    look("retrained")
    again = Workspace(home).runs()[0]
    assert again.dataset.split_hash == dataset.info.split_hash
    assert again.test.accuracy > again.test_original.accuracy == run.info.test.accuracy
    assert Workspace(home).dataset(dataset.info.id).frame.label[row] == "sky"


def test_a_sweep_and_the_graph_test(app, look, mislabelled):
    app.open(f"compare?dataset={mislabelled[0].info.id}&compare=sweep&swept=textlevel")
    app.type("Values", "4, 2")
    app.control("Start the sweep").click()
    expect(app.text("validation documents")).to_be_visible()
    expect(app.page.locator(".scatterlayer .trace").last.locator(".point")).to_have_count(4)
    expect(app.page.locator(".xtick")).to_have_text(["2", "4"])
    look("sweep")
    app.press("Does the graph help?")
    app.choose("Model", "PDGCN")
    app.control("Find out").click()
    expect(app.text("against shuffled edges")).to_be_visible()
    expect(app.text("whether the graph helps PDGCN (tuned) on toy")).to_be_visible()
    look("verdict")
    app.choose("Model", "TextGCN")
    expect(app.text("keep every document–word edge")).to_be_visible()
    expect(app.page.get_by_text("against shuffled edges")).to_have_count(0)
    app.press("Graph sizes")
    expect(app.text("PDGCN's P, from which A follows")).to_be_visible()
    look("sizes")
    app.press("Runs")
    app.press("Train the baseline")
    expect(app.text("McNemar")).to_be_visible()


def download(app, name):
    with app.page.expect_download() as waiting:
        app.page.get_by_role("button", name=name).click()
    return waiting.value.path()


def test_labelling_a_file_adding_a_label_and_growing_the_data(
    app, look, home, tmp_path, mislabelled
):
    texts = [
        "barn wheat plough harvest today",
        "anchor tide reef sail today",
        "comet orbit star rocket today",
    ]
    (tmp_path / "new.csv").write_text(csv_text(enumerate(texts), header=("id", "text")))
    app.open(f"apply?run={mislabelled[1].info.id}")
    app.upload(tmp_path / "new.csv")
    expect(app.text("3 rows labelled")).to_be_visible()
    look("file")
    with download(app, "Excel").open("rb") as file:
        rows = (
            CalamineWorkbook.from_filelike(file)
            .get_sheet_by_index(0, load_merged_cells=False)
            .to_python()
        )
    assert [row[2] for row in rows] == ["predicted_label", "farm", "sea", "sky"]

    app.press("Add a label")
    app.page.get_by_label("The new label").fill("fire")
    app.page.locator("textarea").fill("lava and ash\nhot lava of a volcano\nash near the volcano")
    app.press("Add the label, as a new run")
    expect(app.text("This run also knows fire")).to_be_visible()
    look("label")

    app.press("Grow the training set")
    app.upload(tmp_path / "new.csv")
    expect(app.page.locator(".st-key-case")).to_contain_text("today")
    app.page.keyboard.press("2")  # another label than the proposed one
    app.press("Accept all 2 left")
    look("grow")
    app.page.reload()
    app.press("Save 3 changes and retrain")
    expect(app.page.locator(".st-key-run_card")).to_be_visible()
    grown = Workspace(home).dataset(Workspace(home).datasets()[-1].id).frame[120:]
    proposed = dict(zip(texts, ["farm", "sea", "sky"], strict=True))
    assert (
        sum(proposed.get(text) == label for text, label in grown[["text", "label"]].to_numpy()) == 2
    )
    assert (len(grown), "fire" in Workspace(home).runs()[0].labels) == (6, True)


def test_renaming_exporting_deleting_and_importing_a_run(app, look, home, toy, trained):
    workspace, run_id = Workspace(home), trained("texting").info.id
    workspace.add_dataset(toy)
    workspace.add_run(trained("texting"))
    app.open(f"train?run={run_id}&training=runs")
    app.type("Run name", "Keeper")
    assert workspace.run(run_id).info.name == "Keeper"
    look("runs")
    app.press("Export")
    exported = download(app, "Save the run")
    app.page.keyboard.press("Escape")
    app.press("Delete")
    app.press("Delete this run for good")
    assert not workspace.has("run", run_id)
    app.upload(exported)
    expect(app.page.locator(".st-key-run_card")).to_contain_text("Keeper")


def test_a_click_on_a_chart_leads_to_what_it_shows(app, look, home, toy):
    queue = JobQueue(Workspace(home))
    queue.workspace.add_dataset(toy)
    sweeps.queue_sweep(queue, toy.info.id, Request(model="pdgcn"), "d", [2, 4], 1)
    app.open("errors?run=sample-news-pdgcn&errors=map")
    app.click_point(app.page.locator(".scatterlayer .point").last)
    expect(app.page).to_have_url(re.compile(r"doc=\d+"))

    app.open("data?dataset=sample-news")
    app.click_point(app.page.locator(".barlayer .point").first)
    expect(app.page).to_have_url(re.compile("label=health"))
    app.settle()
    look("label")

    app.open(f"compare?dataset={toy.info.id}&compare=sweep")
    expect(app.text("validation documents")).to_be_visible()
    app.settle()
    app.click_point(app.page.locator(".scatterlayer .trace").last.locator(".point").first)
    expect(app.page).to_have_title("Errors · TextGraph Lab")
