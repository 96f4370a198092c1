import io

import numpy as np
import pandas as pd
import pytest
from python_calamine import CalamineWorkbook

from tests.support import cells_of, csv_text, read, styled_workbook, toy_rows
from textgraph_core import TextGraphError, add_label, explain, pseudo_labels
from textgraph_core.analysis import labelling
from textgraph_core.data import spreadsheets
from textgraph_core.data.reading import read_table
from textgraph_core.data.table import ReadOptions, Upload
from textgraph_core.runs.records import Scores

FILE = (
    "id,text,confidence\n007,barn wheat cattle harvest,x\n\n008,=HYPERLINK(1) "
    '中文,y\n009,,z\n010,"tide, anchor sail reef",-5\n'
)
EXAMPLES = [
    "lava and ash of the volcano",
    "the volcano was hot with lava",
    "ash near a crater",
    "hot lava in the crater",
]


@pytest.fixture
def labelled(trained):
    def label(suffix, name="new.csv", content=None):
        table = read_table(Upload(name, content or FILE.encode()))
        predictions = labelling.predict_texts(
            trained("tfidf").predictor, labelling.table_texts(table, ReadOptions())
        )
        return labelling.labelled_file(table, labelling.new_columns(predictions, 0.6), suffix)

    return label


def test_a_labelled_workbook_is_that_workbook_with_new_columns(labelled):
    content = styled_workbook([*toy_rows(4), ("", "sea")])
    before, after = cells_of(content), cells_of(labelled(".xlsx", "a.xlsx", content))
    assert before.items() <= after.items()
    new = {place[1]: cell[0] for place, cell in after.items() if place not in before}
    assert sorted({int(address[1:]) for address in new}) == list(
        range(3, 16)
    )  # not 16, or the total
    assert [new[f"{column}3"] for column in "IJKL"] == [
        "predicted_label",
        "confidence",
        "runner_up",
        "needs_review",
    ]
    assert (new["I4"], new["I15"], 0.6 < new["J4"] < 1) == ("farm", "sky", True)


def test_a_labelled_file_reads_back_with_the_predictions_as_its_labels(labelled):
    content = csv_text([[text] for text, _ in toy_rows(6)], ["text"]).encode()
    assert read(labelled(".csv", content=content)).info.label_column == "predicted_label"


def test_a_column_with_no_heading_is_not_glued_to_its_neighbour(labelled):
    rows = [(text, 60, "5" * (n == 2)) for n, (text, _) in enumerate(toy_rows(2))]
    back = labelled(".csv", content=csv_text(rows, ("text", "amount", "")).encode()).decode()
    assert f"{rows[2][0]},60,5,sea," in back


def test_every_row_and_column_comes_back_in_order(labelled):
    rows = (
        CalamineWorkbook.from_filelike(io.BytesIO(labelled(".xlsx")))
        .get_sheet_by_index(0, load_merged_cells=False)
        .to_python()
    )
    assert rows[0] == [
        "id",
        "text",
        "confidence",
        "predicted_label",
        "confidence_new",
        "runner_up",
        "needs_review",
    ]
    assert [row[:3] for row in rows[1:]] == [
        ["007", "barn wheat cattle harvest", "x"],
        ["", "", ""],
        ["008", "=HYPERLINK(1) 中文", "y"],
        ["009", "", "z"],
        ["010", "tide, anchor sail reef", "-5"],
    ]
    assert [row[6] for row in rows[1:]] == ["no", "", "yes", "", "no"]
    assert (rows[1][3], rows[5][3]) == ("farm", "sea")


def test_a_csv_opens_in_excel_and_holds_no_formula(labelled):
    content = labelled(".csv")
    assert content.startswith(b"\xef\xbb\xbf")
    assert "008,'=HYPERLINK(1) 中文,y" in content.decode()
    assert ",-5," in content.decode()


def test_a_text_too_long_for_excel_is_never_cut():
    with pytest.raises(TextGraphError, match="CSV"):
        spreadsheets.workbook_bytes({"Sheet": [["x" * 40_000]]})


def test_the_threshold_is_measured_on_validation_and_folds_with_its_interval(toy, trained):
    run = trained("pdgcn")
    answers = pd.concat(
        [run.probabilities.loc[toy.rows("validation")], run.predictor.fold_probabilities()]
    )
    right = (answers.idxmax(axis=1) == toy.frame.label[answers.index]).sum()
    assert labelling.automation(run, toy, 0) == labelling.Automation(96, 96, right)
    assert labelling.automation(run, toy, answers.max(axis=1).nlargest(3).min()).automated == 3
    assert (
        labelling.automation(run, toy, 2).describe() == "0% automated: 0 of 96 held-out documents."
    )
    assert labelling.Automation(10, 5, 5).describe().endswith("100% (95% interval 57–100).")


def test_an_added_label_leaves_macro_f1_on_the_old_labels():
    def macro_f1(said):
        confusion = [("a", "a", 8), ("a", said, 2), ("b", "b", 10)]
        return Scores(documents=20, accuracy=0.9, macro_f1=0.5, confusion=confusion).macro_f1

    assert macro_f1("new") == pytest.approx((16 / 18 + 1) / 2)
    assert macro_f1("b") == pytest.approx((16 / 18 + 20 / 22) / 2)


def test_pseudo_labels_never_offer_a_labelled_or_unreadable_text(toy, trained):
    held_out = toy.frame.text[toy.rows("test")[0]].upper()
    texts = pd.Series(
        [held_out, "barn wheat plough", "barn wheat plough", "barn meadow wheat", "the sail", "zzz"]
    )
    offers = pseudo_labels(trained("tfidf").predictor, toy, texts)
    assert sorted(offers.text) == ["barn meadow wheat", "barn wheat plough", "the sail"]
    assert offers.confidence.is_monotonic_decreasing
    assert sorted(pseudo_labels(trained("tfidf").predictor, toy, texts, most=2).predicted) == [
        "farm",
        "sea",
    ]


@pytest.mark.parametrize("model", ["texting", "textlevel", "pdgcn", "tfidf"])
def test_a_new_label_from_a_handful_of_examples(model, toy, trained, workspace):
    base = trained(model)
    extended = add_label(base, toy, "fire", EXAMPLES)
    workspace.add_run(extended)
    predictor = workspace.run(extended.info.id).predictor
    assert predictor.predict(["the crater of a hot volcano", "barn and wheat harvest"]) == [
        "fire",
        "farm",
    ]
    assert extended.info.test.accuracy >= base.info.test.accuracy - 0.05
    assert base.predictor.labels == ["farm", "sea", "sky"]
    np.testing.assert_array_equal(
        predictor.probabilities(EXAMPLES), extended.predictor.probabilities(EXAMPLES)
    )
    assert next(iter(explain(predictor, "the lava of the old volcano").words)) in (
        "lava",
        "volcano",
    )


def test_what_a_new_label_refuses(toy, trained):
    test_text = toy.frame.text[toy.rows("test")[0]]
    for model, label, examples, message in [
        ("tfidf", "Sea", EXAMPLES, "does not use yet"),
        ("tfidf", "fire", EXAMPLES[:2], "at least 3"),
        ("tfidf", "fire", [*EXAMPLES, test_text], "test document"),
        ("ensemble", "fire", EXAMPLES, "ensemble"),
    ]:
        with pytest.raises(TextGraphError, match=message):
            add_label(trained(model), toy, label, examples)
