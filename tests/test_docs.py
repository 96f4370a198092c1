"""The manual's examples run, and its links lead somewhere."""

import re
import shlex

import pytest

from tests.support import ROOT, csv_text, toy_rows
from textgraph_core import Request, cli, explain, models, train
from textgraph_core.analysis.forward_pass import ForwardPass

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)


@pytest.fixture(autouse=True)
def reviews(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "reviews.csv").write_text(csv_text(toy_rows()))


@pytest.mark.parametrize(
    "line",
    [line for page in PAGES for block in blocks(page, "bash") for line in block.splitlines()],
)
def test_commands(line, capsys):
    program, *arguments = shlex.split(line)
    assert (program, cli.main(arguments)) == ("textgraph", 0)
    assert capsys.readouterr().out.strip()


@pytest.mark.parametrize("number", range(len(blocks(ROOT / "docs/library.md", "python"))))
def test_python(number, capsys):
    exec(blocks(ROOT / "docs/library.md", "python")[number], {})
    assert capsys.readouterr().out.strip()


def test_a_new_model_is_one_file_and_one_line(tmp_path, monkeypatch, toy, workspace):
    page = ROOT / "docs/architecture.md"
    (tmp_path / "neighbour_mean.py").write_text(blocks(page, "python")[0], encoding="utf-8")
    monkeypatch.setattr(models, "__path__", [*models.__path__, str(tmp_path)])
    monkeypatch.setitem(
        models.MODELS,
        *re.search(r'^"(.+)": "(.+)",$', page.read_text(encoding="utf-8"), re.MULTILINE).groups(),
    )

    run = train(toy, Request(model="neighbour-mean", settings={"k": 2}))
    workspace.add_run(run)
    predictor = workspace.run(run.info.id).predictor
    assert run.info.test.accuracy > 0.8
    assert explain(predictor, "barn wheat plough").edges
    assert ForwardPass.of(predictor, "barn wheat plough").messages(0, 0)
    assert cli.main(["train", "reviews.csv", "--model", "neighbour-mean", "--window", "5"]) == 0


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    targets = re.findall(r"\]\((?!https:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
