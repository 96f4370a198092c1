import base64
import re
import shlex

import pytest
from lxml import etree, html

from tests.support import dataset_of, noisy_rows
from textgraph_core import Request, TextGraphError, cli, report, sweep, train
from textgraph_core.analysis.comparison import wilson_interval

MARKUP = "<script>alert(1)</script> $x^2$ {{ 7 * 7 }}"
REQUEST = Request(model="textlevel", settings={"epochs": 3}, name=MARKUP, calibrate=False)


@pytest.fixture(scope="module")
def noisy():
    return dataset_of([(f"{MARKUP} {text}", f"<b>{label}") for text, label in noisy_rows(40, 0.5)])


@pytest.fixture(scope="module")
def run(noisy):
    return train(noisy, REQUEST)


@pytest.fixture
def written(tmp_path):
    def read(run, **options):
        """The page, and all its words with those of its figures."""
        report(run, tmp_path / "report.html", **options)
        page = html.parse(tmp_path / "report.html").getroot()
        figures = (base64.b64decode(source.partition(",")[2]) for source in page.xpath("//@src"))
        parts = [page, *map(etree.fromstring, figures)]
        return page, " ".join(" ".join(["".join(part.itertext()) for part in parts]).split())

    return read


def rows_of(table):
    return [[cell.text_content() for cell in row] for row in table.iter("tr")][1:]


def test_its_figures_are_the_runs_and_its_sums_hold(run, noisy, written):
    page, words = written(run, dataset=noisy)
    split, scores, confusions = map(rows_of, page.iter("table"))
    assert split[-1][1:] == [str(len(noisy.rows(name))) for name in ("train", "validation", "test")]
    test, baseline = run.info.test, train(noisy, Request(model="tfidf")).info.test
    low, high = wilson_interval(test.accuracy, test.documents)
    assert scores[0][:3] == [run.info.title, f"{test.accuracy:.1%}", f"{low:.1%} to {high:.1%}"]
    assert scores[1][1] == f"{baseline.accuracy:.1%}"
    *parts, total = (int(row[-1]) for row in confusions)
    assert sum(parts) == total == round(test.documents * (1 - test.accuracy))
    assert "holds text from 4 documents" in words
    assert words.count("Labelled: <b>") == 4
    assert "This was not tested" in words
    assert (
        page.xpath("//script | //link | //b/b | //*[@src and not(starts-with(@src, 'data:'))]")
        == []
    )
    assert words.count(MARKUP) > 4


def test_without_texts_it_has_no_word_of_any_document(run, noisy, written, tmp_path):
    _, words = written(run, dataset=noisy, texts=False)
    assert "holds no text of any document" in words
    whole = words + (tmp_path / "report.html").read_text("utf-8")
    assert not re.search(r"\b(barn|wheat|harbour|anchor|comet|orbit|trawler|meadow)\b", whole)


def test_it_has_the_graph_test_and_its_commands_repeat_everything(run, noisy, written, workspace):
    tested = sweep(noisy, REQUEST, over="edges", values=["real", "none"], seeds=2)
    page, words = written(run)
    assert tested.conclusion in words
    *commands, _ = page.findtext(".//pre").splitlines()
    before = {one.id for one in workspace.runs()}
    assert [cli.main(shlex.split(command)[1:]) for command in commands] == [0, 0, 0]
    new = [one for one in workspace.runs() if one.id not in before]
    assert (len(new), new[-1].test) == (6, run.info.test)


def test_a_run_without_its_documents_and_one_without_errors(written):
    assert "were not at hand" in written("r8-pdgcn")[1]
    assert "It made no errors" in written("puzzle-order-cnn")[1]


def test_another_dataset_is_refused(run, toy, tmp_path):
    with pytest.raises(TextGraphError, match="not the dataset"):
        report(run, tmp_path / "report.html", dataset=toy)
