"""An analyst's loop on a workbook: upload, train, mend the labels, train again, hand it on."""

import pytest
from playwright.sync_api import expect

from benchmarks import driver
from tests.support import cells_of, csv_text, dataset_of, styled_workbook, toy_rows, zip_bytes
from textgraph_core import Workspace, load_dataset
from textgraph_core.data.review import Decision
from textgraph_core.data.review import decide as store_decisions

TRUE_ROWS = toy_rows(per_label=60)


def saved(app, button):
    with app.page.expect_download() as waiting:
        app.page.get_by_role("button", name=button).click()
    return waiting.value.path().read_bytes()


def decide(app, key):
    """Press a key on the row in view, and return that row's number in the sheet."""
    card = app.page.locator(".tg-case")
    text = card.inner_text()
    app.page.keyboard.press(key)
    expect(card).not_to_have_text(text)
    app.settle()
    return 4 + [text for text, _ in TRUE_ROWS].index(text)


def test_the_whole_loop(browser, tmp_path, look_at):
    rows = [(text, "sea" if n < 60 and n % 5 == 0 else y) for n, (text, y) in enumerate(TRUE_ROWS)]
    content, home = styled_workbook(rows), tmp_path / "home"
    (tmp_path / "tickets.xlsx").write_bytes(content)
    with driver.server(home) as address:
        app = driver.App(browser, address)
        app.open("data?data=upload")
        app.upload(tmp_path / "tickets.xlsx")
        expect(app.text("180 documents")).to_be_visible()
        look_at(app, "upload")
        app.press("Add this dataset")
        app.press("Train on it")
        app.choose("Model", "PDGCN")
        app.page.locator(".st-key-start_training button").click()
        app.press("See its errors")
        app.press("Doubtful labels")
        expect(app.page.locator(".st-key-case")).to_contain_text("Train, labelled sea → farm")
        look_at(app, "review")
        accepted, kept, dropped, other = (decide(app, key) for key in "akd2")
        app.text("Show the 4 decided").click()
        expect(app.page.locator(".st-key-case")).to_contain_text("labelled sea → sky")
        look_at(app, "decided")
        app.text("Back to the undecided").click()
        app.settle()
        undone = decide(app, "a")
        app.page.keyboard.press("u")
        expect(app.page.locator(".tg-case")).to_have_text(TRUE_ROWS[undone - 4][0])
        view = app.page.url.removeprefix(f"{address}/")
        app.page.close()

    with driver.server(home) as address:  # the decisions outlast the server
        app = driver.App(browser, address)
        app.open(view)
        expect(app.control("Save 3 changes and retrain")).to_be_visible()
        for row in (0, 1):
            app.click_table_row(row, x=14)
            app.settle()
        look_at(app, "ticked")
        app.page.keyboard.press("a")
        app.press("Save 5 changes and retrain")
        expect(app.text("v1 → v2")).to_contain_text("4 labels corrected and 1 row dropped.")
        look_at(app, "effect")
        app.press("See its errors")
        app.press("Doubtful labels")
        expect(app.text("Show the 1 decided")).to_be_visible()
        assert app.page.locator(".tg-case").all_inner_texts() != [TRUE_ROWS[kept - 4][0]]
        app.go("Data")
        app.press("Versions")
        look_at(app, "versions")
        app.press("This dataset")
        app.press("Download")
        back = saved(app, "Excel")
        assert app.failures == []
        app.page.close()

    before, after = cells_of(content), cells_of(back)
    changed = {place[1]: after[place][0] for place in before if before[place] != after[place]}
    assert len(changed) == 4
    assert changed == {**dict.fromkeys(changed, "farm"), f"E{accepted}": "farm", f"E{other}": "sky"}
    marks = {int(place[1][1:]): cell[0] for place, cell in after.items() if place[1][0] == "J"}
    assert marks == {
        3: "textgraph_change",
        **{int(address[1:]): "label was sea" for address in changed},
        dropped: "left out: dropped in review",
        185: "left out: total or note below the table",
    }
    assert {place[1][0] for place in after.keys() - before.keys()} == {"I", "J"}
    (tmp_path / "back.xlsx").write_bytes(back)
    assert load_dataset(tmp_path / "back.xlsx").info.hash == Workspace(home).datasets()[-1].hash


def test_questions_about_a_file_are_answered_on_the_page(app, look, tmp_path):
    rows = [
        (text, f"{label}|sky" if n < 5 else label) for n, (text, label) in enumerate(toy_rows())
    ]
    files = {f"{copy}/data.csv": csv_text(rows) for copy in ("raw", "tokenised")}
    (tmp_path / "two.zip").write_bytes(zip_bytes(files))
    app.open("data?data=upload")
    app.upload(tmp_path / "two.zip")
    app.choose("Part", "raw")
    app.choose("Rows with several labels", "one against the rest")
    app.choose("That label", "sky")
    expect(app.text("sky is told from all other labels")).to_be_visible()
    look("answered")
    app.press("Change how it is read")
    app.type("The row that names the columns; 0 for none", "999")
    expect(app.text("Row 999 is empty or missing")).to_be_visible()


def test_duplicates_and_leaks_go_in_one_step(app, look, home, tmp_path):
    rows = [(*row, "test" if n % 5 == 0 else "train") for n, row in enumerate(toy_rows())]
    rows += [(f"{text}!", label, "train") for text, label, _ in rows[:10]]
    (tmp_path / "leaky.csv").write_text(csv_text(rows, ("text", "label", "split")))
    dataset = load_dataset(tmp_path / "leaky.csv")
    Workspace(home).add_dataset(dataset)
    app.open(f"data?dataset={dataset.info.id}&finding=Duplicates")
    app.press("Remove or review")
    look("duplicates")
    app.press("Remove 10 spare rows now")
    expect(app.text("No document repeats another")).to_be_visible()
    version = Workspace(home).datasets()[-1]
    assert (version.documents, version.test_hash) == (120, dataset.info.test_hash)


def test_accept_all_leaves_what_another_tab_decided_meanwhile(app, home):
    dataset = dataset_of([*toy_rows(seed=3), *toy_rows(seed=3)[:3]])
    Workspace(home).add_dataset(dataset)
    app.open(f"data?dataset={dataset.info.id}&data=duplicates")
    kept = {dataset.frame.place[121]: Decision(was="farm", label="farm")}
    store_decisions(Workspace(home), dataset, "duplicates", kept)
    app.press("Accept all 3 left")
    expect(app.control("Save 2 changes as a new version")).to_be_visible()


@pytest.mark.parametrize(
    ("sign", "remedy", "then"),
    [
        ("Very short", "Set a review threshold", "Mark for review"),
        ("All models agree", "Review these labels", "judged by this run"),
        ("Often confused", "Merge them", "both are"),
    ],
)
def test_a_cause_leads_to_its_remedy(app, look, sign, remedy, then):
    app.open(f"errors?run=sample-news-pdgcn&errors=causes&sign={sign}")
    look(remedy)
    app.press(remedy)
    expect(app.text(then)).to_be_visible()
