"""A table is started on Compare, stopped, continued, downloaded and opened."""

import re

import pytest
from playwright.sync_api import expect

from textgraph_core import Workspace, table
from textgraph_core.trainers.jobs import JobQueue
from textgraph_core.trainers.table_rows import PDGCN_TABLES
from textgraph_ui.actions import ECHO_SECONDS


@pytest.mark.slow
def test_a_table_from_its_start_to_its_files(app, look, home, toy, tmp_path):
    def press_later(name):  # or it would count as half of a double click
        app.page.wait_for_timeout(1000 * ECHO_SECONDS)
        app.press(name)

    queue = JobQueue(Workspace(home))
    queue.workspace.add_dataset(toy)
    app.open(f"compare?dataset={toy.info.id}&compare=table&rows=3")
    app.type("Seeds", "2")
    with queue.lock("worker"):  # so that nothing finishes before Stop
        app.press("Start the table")
        expect(app.text("0 of 6 runs finished")).to_be_visible()
        look("started")
        press_later("Stop")
        expect(app.control("Go on")).to_be_visible()
        assert queue.pending() == []
    press_later("Go on")
    expect(app.text("over 2 seeds. Click a cell")).to_be_visible()
    look("finished")

    with app.page.expect_download() as waiting:
        app.control("LaTeX").click()
    waiting.value.save_as(tmp_path / "table.tex")
    same = table([toy], PDGCN_TABLES[3].rows, seeds=2, workspace=queue.workspace)
    assert (tmp_path / "table.tex").read_text(encoding="utf-8") == same.latex()

    app.click_table_row(2, x=900)
    expect(app.page).to_have_title("Errors · TextGraph Lab")
    expect(app.page).to_have_url(re.compile(f"run={same.runs.run.iloc[-2]}"))
