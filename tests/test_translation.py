"""The catalogues, and what must and must not change with the reader's language."""

import copy
import json
import pickle
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest
from lxml import etree, html

from tests.support import ROOT, csv_text, english_in, toy_rows
from textgraph_core import (
    Request,
    TextGraphError,
    cli,
    document_graph,
    label_graph,
    language,
    load_dataset,
    report,
    save_confusions,
    train,
)
from textgraph_core.figures import counted
from textgraph_core.shipping.messages import collected, problems
from textgraph_core.translation import Phrase, sentences, tr, translated
from textgraph_core.translation.catalogues import catalogue, language_for, languages
from textgraph_core.translation.stored import stored


@pytest.fixture(scope="module")
def wanted():
    return collected()


def in_chinese(phrase):
    with language("zh"):
        return translated(phrase)


@pytest.mark.parametrize("code", languages()[1:])
def test_a_catalogue_is_complete_and_current(code, wanted):
    assert list(problems(catalogue(code), wanted)) == [], "run `make translations`"


@pytest.mark.parametrize(
    ("message", "translation", "problem"),
    [
        ("Added {name}.", "", "Missing"),
        ("Added {name}.", "已添加 {title}。", "Other placeholders"),
        ("Added {name}.", "已添加。", "Other placeholders"),
        ("macro-F1 {f1:.1%}", "宏平均 F1 {f1}", "Other placeholders"),
        ("No code says this.", "没有代码这样说。", "Stale"),
    ],
)
def test_a_fault_in_a_catalogue_is_found(wanted, message, translation, problem):
    faulty = copy.deepcopy(catalogue("zh"))
    (faulty.get(message) or faulty.add(message)).string = translation
    assert list(problems(faulty, wanted)) == [f"{problem}: {message!r}"]


@pytest.mark.parametrize(
    ("locale", "code"),
    [
        ("zh-CN", "zh"),
        ("zh-Hant-TW", "zh"),
        ("zh", "zh"),
        ("de-DE", "en"),
        (None, "en"),
        ("/", "en"),
    ],
)
def test_a_browsers_locale_chooses(locale, code):
    assert language_for(locale) == code


def test_a_phrase_is_english_until_it_is_shown():
    phrase = sentences(
        Phrase("{rows} skipped", rows=counted(1, "row")), Phrase("Nothing was changed.")
    )
    assert json.dumps(phrase) == '"1 row skipped Nothing was changed."'
    assert in_chinese(pickle.loads(pickle.dumps(phrase))) == "跳过了 1 行没有任何修改。"


def test_each_thread_has_its_own_language():
    with language("zh"), ThreadPoolExecutor() as other:
        assert (tr("Learn"), other.submit(tr, "Learn").result()) == ("课程", "Learn")


@pytest.mark.parametrize("label", ["Errors", "{name}", "%s {0}", "no text", "a, b and c. The end"])
def test_a_users_words_are_never_translated(label):
    phrase = Phrase("It gives every document the label {label!r}.", label=label)
    expected = f"它给每条文本的标签都是“{label}”。"
    assert (in_chinese(phrase), in_chinese(stored(str(phrase)))) == (expected, expected)


@pytest.mark.parametrize(
    ("english", "chinese"),
    [
        ("2 labels corrected, 1 row dropped.", "更正了 2 个标签，删除了 1 行。"),
        ("Merged into Data: Train, Errors.", "已合并为 Data：Train, Errors。"),
        ("The CPU, because no GPU was found.", "CPU，因为没有找到 GPU。"),
        ("Calibrating, fold 2 of 5", "正在校准：第 2 / 5 折"),
        ("Nothing that we ever wrote.", "Nothing that we ever wrote."),
    ],
)
def test_what_was_stored_in_english_is_translated(english, chinese):
    assert in_chinese(stored(english)) == chinese


@pytest.mark.parametrize("release", ["format-1", "format-2", "format-3"])
def test_every_stored_runs_notes_read_in_chinese(workspace, release):
    shutil.unpack_archive(ROOT / f"tests/runs/{release}.zip", workspace.root)
    notes = {note for run in workspace.runs() for note in (*run.notes, run.device, run.vectors)}
    assert len(notes) > 3
    assert {word for note in notes for word in english_in(in_chinese(note))} <= {"fire"}  # a label


def test_an_error_reads_in_either_language(tmp_path, capsys):
    (path := tmp_path / "Errors").write_text(csv_text(toy_rows()))
    with language("zh"), pytest.raises(TextGraphError, match="There is no column") as raised:
        load_dataset(path, label_column="Train")
    expected = "没有“Train”这一列。现有的列是：text, label。"
    assert in_chinese(raised.value.message) == expected
    assert cli.main(["data", str(path), "--label-column", "Train", "--lang", "zh"]) == 1
    assert capsys.readouterr().err.startswith(f"textgraph: {expected}")


@pytest.mark.parametrize(
    "command",
    [
        "data toy.csv",
        "runs",
        "graph --run sample-reviews-zh-texting --text 不精彩",
        "explain sample-reviews-zh-texting --text 这部电影不精彩",
        "table toy.csv --models tfidf --seeds 1",
        "table toy.csv --pdgcn-table 4",
        "sweep toy.csv --model pdgcn --over edges --seeds 2 --epochs 2",
    ],
)
def test_json_does_not_depend_on_the_language(command, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "toy.csv").write_text(csv_text([*toy_rows(), ("", "sea")]))
    printed = []
    for code in ("zh", "en"):
        assert cli.main([*command.split(), "--json", "--lang", code]) == 0
        printed.append(json.loads(capsys.readouterr().out))
        if command.startswith("sweep"):  # each time it trains other runs
            del printed[-1]["runs"], printed[-1]["sweep"]
    assert printed[0] == printed[1]


def test_stored_files_do_not_depend_on_the_language(workspace, tmp_path):
    (path := tmp_path / "toy.csv").write_text(csv_text([*toy_rows(), ("", "sea")]))
    with language("zh"):
        workspace.add_dataset(dataset := load_dataset(path))
        request = Request(model="textgcn", settings={"epochs": 2, "edges": "none"}, seed=1)
        workspace.add_run(train(dataset, request))
    records = [json.loads(path.read_text("utf-8")) for path in workspace.root.rglob("*.json")]
    assert len(records) >= 2
    assert not any("\u4e00" <= c <= "\u9fff" for c in json.dumps(records, ensure_ascii=False))


def test_figures_and_the_report_have_no_english(tmp_path):
    with language("zh"):
        document_graph("这部电影不精彩", "sample-reviews-zh-texting").save(tmp_path / "why.svg")
        document_graph("这部电影不精彩", view="matrix").save(tmp_path / "matrix.svg")
        label_graph("sample-chinese-pdgcn").save(tmp_path / "labels.svg")
        save_confusions("sample-chinese-pdgcn", tmp_path / "confusions.svg")
        report("sample-chinese-texting", tmp_path / "report.html")
    page = html.parse(tmp_path / "report.html")
    assert page.getroot().get("lang") == "zh"
    etree.strip_elements(page, "style", "pre", "code", with_tail=False)
    texts = page.xpath("//text()")
    for figure in tmp_path.glob("*.svg"):
        texts += etree.parse(figure).xpath("//*[local-name() = 'text']//text()")
    assert {"这部", "支持 差评", "如何复现"} <= set(texts)
    assert [found for text in texts for found in english_in(text)] == []
