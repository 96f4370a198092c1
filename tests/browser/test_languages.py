"""Encoders, pieces and a user's dictionary, in the app."""

import re

import pytest
from playwright.sync_api import expect

from tests.support import dataset_of, needs_hub, noisy_rows
from textgraph_core import Workspace


@needs_hub
@pytest.mark.slow
def test_training_with_an_encoder_and_explaining_an_error(app, look, home):
    dataset = dataset_of(noisy_rows(per_label=40, noise=0.3))
    Workspace(home).add_dataset(dataset)
    app.open(f"train?dataset={dataset.info.id}&model=texting")
    app.choose("Encoder", "auto")
    expect(app.page.get_by_role("combobox", name="Word vectors")).to_have_count(0)
    expect(app.text("Encoder: e5-small-v2")).to_contain_text("134 MB")
    expect(app.text("likely takes")).to_be_visible()
    look("form")
    app.page.locator(".st-key-start_training button").click()
    expect(app.text("Encoder: intfloat/e5-small-v2 at ffb93f3b")).to_be_visible()

    run = next(info for info in Workspace(home).runs() if info.encoder)
    said = Workspace(home).run(run.id).probabilities.idxmax(axis=1)
    row = said.index[said != dataset.frame.label[said.index]][0]
    app.open(f"?run={run.id}&doc={row}")
    expect(app.page.locator(".tg-verdict")).to_contain_text("✗")
    expect(app.text("Top words:")).to_be_visible()
    app.click_node(next(iter(app.boxes())))
    app.press("Remove this word")
    expect(app.text("Before")).to_be_visible()
    look("what-if")


@pytest.mark.slow
def test_a_dictionary_keeps_a_term_whole_and_its_score_is_a_sum(app, look, tmp_path):
    (tmp_path / "terms.txt").write_text("银行股\n央行下调\n", encoding="utf-8")
    app.open("train?dataset=sample-chinese&model=pdgcn")
    app.text("Advanced settings").click()
    app.page.get_by_role("tab", name="Words").click()
    app.page.locator(".st-key-dictionary_upload input").set_input_files(tmp_path / "terms.txt")
    expect(app.page.get_by_role("combobox", name="Dictionary")).to_have_value("terms.txt")
    look("form")
    app.page.locator(".st-key-start_training button").click()
    expect(app.page.locator(".st-key-run_card")).to_contain_text("dictionary terms.txt")
    app.press("See its graphs")
    app.type("Your own text", "今天银行股上涨")
    assert "银行股" in app.boxes()
    look("graph")
    app.go("Label graph")
    app.type("Word", "银行股")
    expect(app.text("The sum of these pieces")).to_be_visible()
    total = float(re.search(r"[+-]\d+\.\d+", app.text("Its pieces give it").inner_text())[0])
    parts = app.page.locator("tr", has=app.page.locator("bdi")).locator("td:last-child")
    assert sum(map(float, parts.all_inner_texts())) == pytest.approx(total)
    look("pieces")
