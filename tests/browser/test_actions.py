"""A click acts on what was drawn, and only once."""

import shutil

import pytest
from playwright.sync_api import expect

from benchmarks import driver
from tests.support import dataset_of, toy_rows
from textgraph_core import Request, Workspace
from textgraph_core.data.records import now
from textgraph_core.data.versions import merge_labels
from textgraph_core.runs.records import new_id
from textgraph_core.runs.run import Run
from textgraph_core.trainers import sweeps
from textgraph_core.trainers.jobs import JobQueue

# Between the two clicks: before, while and after the page is drawn anew. All buttons share one
# guard, so deleting is tried at every gap, and each other action at one.
GAPS_MS = BEFORE, DURING, AFTER = [0, 80, 400]


@pytest.fixture
def queue(home, toy):
    """An empty workspace but for the toy dataset. No job starts, as the worker's lock is taken."""
    for kind in ("datasets", "runs", "jobs", "sweeps"):
        shutil.rmtree(home / kind, ignore_errors=True)
    queue = JobQueue(Workspace(home))
    queue.workspace.add_dataset(toy)
    with queue.lock("worker"):
        yield queue
        shutil.rmtree(home / "jobs", ignore_errors=True)


@pytest.fixture
def add_run(queue, trained):
    def add(name):
        base = trained("pdgcn")
        info = base.info.model_copy(update={"id": new_id("pdgcn"), "name": name, "created": now()})
        queue.workspace.add_run(Run(info, base.predictor, base.probabilities))
        return info.id

    return add


def own_runs(queue):
    workspace = queue.workspace
    return [run.name for run in workspace.runs() if not workspace.is_shipped("run", run.id)]


def double_click(app, name, gap):
    app.control(name).hover()
    for count in (1, 2):
        app.page.mouse.down(click_count=count)
        app.page.mouse.up(click_count=count)
        app.page.wait_for_timeout(gap)
    app.settle()


def test_delete_takes_the_run_on_screen_and_not_one_that_finished_since(
    app, look, queue, toy, add_run
):
    add_run("Shown")
    app.open(f"train?dataset={toy.info.id}&training=runs")
    add_run("Finished since")
    app.press("Delete")
    look("question")
    question = app.page.get_by_test_id("stPopoverBody").inner_text()
    app.press("Delete this run for good")
    assert own_runs(queue) == ["Finished since"]
    assert "Delete Shown" in question
    expect(app.text("Deleted the run Shown (tuned).")).to_be_in_viewport()


def test_a_click_on_a_table_takes_the_row_that_was_drawn(app, queue, toy, add_run):
    add_run("Second row")
    add_run("First row")
    app.open(f"train?dataset={toy.info.id}&training=runs")
    add_run("Finished since")
    app.click_table_row(1)
    app.settle()
    assert "Second row" in app.page.locator(".st-key-run_card").inner_text()


@pytest.mark.parametrize("gap", GAPS_MS)
def test_a_double_click_deletes_one_run(app, queue, toy, add_run, gap):
    for name in ("Oldest", "Older", "Shown"):
        add_run(name)
    app.open(f"train?dataset={toy.info.id}&training=runs")
    app.press("Delete")
    double_click(app, "Delete this run for good", gap)
    assert own_runs(queue) == ["Older", "Oldest"]


def test_a_second_tab_deletes_nothing_more(app, browser, address, queue, toy, add_run):
    add_run("Older")
    add_run("Shown")
    other = driver.App(browser, address)
    for tab in (other, app):
        tab.open(f"train?dataset={toy.info.id}&training=runs")
    for tab in (other, app):
        tab.press("Delete")
        tab.press("Delete this run for good")
    other.page.close()
    assert own_runs(queue) == ["Older"]
    expect(app.text("The run Shown (tuned) was deleted already.")).to_be_visible()


def test_a_double_click_queues_one_job_and_it_is_in_view(app, look, queue, toy):
    app.open(f"train?dataset={toy.info.id}")
    app.text("Advanced settings").click()
    app.page.get_by_role("tab", name="Training").click()
    app.type("Epochs", "7")
    double_click(app, "Train", DURING)
    assert [job.request.settings for job in queue.jobs()] == [{"epochs": 7}]
    expect(app.control("Cancel")).to_be_in_viewport()


def test_a_double_click_cancels_one_job(app, queue, toy):
    jobs = [queue.add(toy.info.id, Request(model="pdgcn", seed=seed)) for seed in range(3)]
    app.open("train")
    double_click(app, "Cancel", AFTER)
    assert queue.jobs() == jobs[1:]


@pytest.mark.parametrize(
    ("view", "button", "jobs", "gap"),
    [("sweep", "Start the sweep", 8, BEFORE), ("graph", "Find out", 9, AFTER)],
)
def test_a_double_click_starts_one_sweep_and_deletes_one(app, queue, toy, view, button, jobs, gap):
    setting, values = ("window", [7, 9]) if view == "sweep" else ("edges", ["real", "none"])
    earlier = sweeps.queue_sweep(queue, toy.info.id, Request(model="texting"), setting, values, 1)
    app.open(f"compare?dataset={toy.info.id}&compare={view}")
    double_click(app, button, gap)
    assert len(queue.jobs()) == 2 + jobs
    app.page.wait_for_timeout(700)  # or the next click would count as part of that one
    app.press("Delete")
    double_click(app, "Stop it and delete its runs", gap)
    assert (sweeps.sweeps(queue.workspace), len(queue.jobs())) == ([earlier], 2)


def test_a_double_click_adds_one_label(app, queue, add_run):
    app.open(f"apply?apply=label&run={add_run('Base')}")
    app.page.get_by_label("The new label").fill("fire")
    app.page.locator("textarea").fill("lava and ash\nhot lava\nash of the volcano")
    double_click(app, "Add the label, as a new run", DURING)
    expect(app.text("This run also knows fire")).to_be_visible()
    assert own_runs(queue) == ["Base + fire", "Base"]
    assert app.page.locator(".error").count() == 0


@pytest.mark.parametrize("confirmed", ["Enter", "by the click itself"])
@pytest.mark.parametrize(
    ("field", "value", "message"),
    [("Window", "999", "from 2 to 20, not 999"), ("Seed", "-4", "from 0 to")],
)
def test_a_value_out_of_bounds_queues_nothing(app, queue, toy, field, value, message, confirmed):
    app.open(f"train?dataset={toy.info.id}")
    app.text("Advanced settings").click()
    app.page.get_by_role("tab", name="Training").click()
    box = app.page.get_by_role("spinbutton", name=field, exact=True)
    box.fill(value)
    if confirmed == "Enter":
        box.press("Enter")
    app.press("Train")
    assert queue.jobs() == []
    expect(app.text(message)).to_be_visible()


def test_opening_compare_starts_nothing(app, queue, toy, add_run):
    add_run("Alone")
    app.open(f"compare?dataset={toy.info.id}")
    assert queue.jobs() == []
    app.press("Train the baseline")
    assert [job.request.model for job in queue.jobs()] == ["tfidf"]


def test_an_empty_name_is_refused_and_the_page_stays(app, queue, add_run):
    app.open(f"train?training=runs&run={add_run('Named')}")
    app.type("Run name", " ")
    expect(app.text("name cannot be empty")).to_be_visible()
    assert app.page.locator(".st-key-run_card").count() == 1
    expect(app.page.get_by_label("Run name")).to_have_value("Named")


@pytest.mark.parametrize("edited", [False, True])
def test_deleting_a_dataset_first_names_what_goes_with_it(app, look, queue, toy, add_run, edited):
    workspace, dataset = (
        queue.workspace,
        merge_labels(toy, ["sea", "sky"], "blue") if edited else toy,
    )
    workspace.add_dataset(dataset)
    add_run("Its run")
    queue.add(dataset.info.id, Request(model="pdgcn", name="Its job"))
    other = queue.add("sample-news", Request(model="pdgcn"))
    app.open(f"data?dataset={dataset.info.id}")
    app.press("Delete")
    look("question")
    question = app.page.get_by_test_id("stPopoverBody").inner_text()
    assert "1 waiting job will be cancelled: Its job" in question
    assert ("cannot be had back" in question, "Its run" in question) == (edited, not edited)
    double_click(app, "Delete this dataset", 0)
    assert (workspace.has("dataset", dataset.info.id), queue.jobs()) == (False, [other])
    assert workspace.has("dataset", toy.info.id) == edited


def test_an_interrupted_job_shows_whichever_dataset_is_picked(app, look, queue):
    dataset = dataset_of(toy_rows(seed=1))
    queue.workspace.add_dataset(dataset)
    job = queue.add(dataset.info.id, Request(model="pdgcn"))
    queue.save(job.model_copy(update={"state": "running"}))  # and no process holds its lock
    app.open("train")
    assert app.text("ended unexpectedly").is_visible()
    look("interrupted")
    double_click(app, "Start again", 400)  # by then, Cancel stands where it stood
    assert [job.state for job in queue.jobs()] == ["queued"]
