"""The manual's examples run, and its links lead somewhere."""

import re
import shlex

import pytest

from tests.support import ROOT, csv_text, toy_rows
from textgraph_core import Request, cli, explain, models, train
from textgraph_core.analysis.forward_pass import ForwardPass
from textgraph_core.paths import GRAPHS_VARIABLE

ARCHITECTURE = ROOT / "docs/architecture.md"
PAGES = [*sorted(ROOT.glob("README*.md")), *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)


@pytest.fixture(autouse=True)
def reviews(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "reviews.csv").write_text(csv_text(toy_rows()))
    (tmp_path / "my_graphs.py").write_text(blocks(ARCHITECTURE, "python")[0], encoding="utf-8")
    monkeypatch.setenv(GRAPHS_VARIABLE, "")  # so that what --graphs sets is undone


@pytest.mark.parametrize(
    "line",
    [line for page in PAGES for block in blocks(page, "bash") for line in block.splitlines()],
)
def test_commands(line, capsys, monkeypatch):
    monkeypatch.setattr("textgraph_core.recipes.word_models.MIN_STEPS", 10)  # no score is judged
    program, *arguments = shlex.split(line)
    assert (program, cli.main(arguments)) == ("textgraph", 0)
    assert capsys.readouterr().out.strip()


@pytest.mark.parametrize("number", range(len(blocks(ROOT / "docs/library.md", "python"))))
def test_python(number, capsys):
    exec(blocks(ROOT / "docs/library.md", "python")[number], {})
    assert capsys.readouterr().out.strip()


def test_a_new_graph_is_one_function(capsys):
    command = ["graph", "--graphs", "my_graphs.py", "--graph", "rhymes", "--text", "cat on my hat"]
    assert cli.main(command) == 0
    assert "cat - hat  0.50" in capsys.readouterr().out


def test_a_new_model_is_one_file_and_one_line(tmp_path, monkeypatch, toy, workspace):
    (tmp_path / "neighbour_sum.py").write_text(blocks(ARCHITECTURE, "python")[1], encoding="utf-8")
    monkeypatch.setattr(models, "__path__", [*models.__path__, str(tmp_path)])
    line = re.search(r'^"(.+)": (Entry.+),$', ARCHITECTURE.read_text("utf-8"), re.MULTILINE)
    monkeypatch.setitem(models.MODELS, line[1], eval(line[2], vars(models)))

    run = train(toy, Request(model="neighbour-sum", settings={"k": 2, "directed": True}))
    workspace.add_run(run)
    predictor = workspace.run(run.info.id).predictor
    assert run.info.test.accuracy > 0.8
    assert explain(predictor, "barn wheat plough").edges
    numbers = ForwardPass.of(predictor, "barn wheat plough")
    assert len(numbers.terms(0, 0)) == 3
    assert numbers.readout_formulas()[0] == "s = Σ_i c_i h′_i"
    assert cli.main(["train", "reviews.csv", "--model", "neighbour-sum", "--window", "5"]) == 0


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    targets = re.findall(r"\]\((?!https:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
