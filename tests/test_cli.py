import json
import shlex
import subprocess
import sys
import tracemalloc

import pytest

from tests.support import ROOT, csv_text, dataset_of, toy_rows
from textgraph_core import Request, cli, train
from textgraph_core.runs.reproduce import command_line, python_lines


@pytest.fixture
def textgraph(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "toy.csv").write_text(csv_text([*toy_rows(), ("", "sea")]))

    def run(command):
        assert cli.main(shlex.split(command)) == 0
        assert capsys.readouterr().out.strip()
        if "--output" not in command:
            assert cli.main([*shlex.split(command), "--json"]) == 0
            return json.loads(capsys.readouterr().out)
        return None

    return run


def test_data(textgraph):
    expected = {
        "documents": 120,
        "labels": {"farm": 40, "sea": 40, "sky": 40},
        "text_columns": ["text"],
        "label_column": "label",
        "skipped": 1,
    }
    assert textgraph("data toy.csv").items() >= expected.items()
    textgraph("data toy.csv --output whole.xlsx")
    assert textgraph("data whole.xlsx")["hash"] == textgraph("data toy.csv")["hash"]


def test_graph(textgraph):
    graph = textgraph("graph --text 'I love this movie' --window 3")
    assert graph["nodes"] == ["i", "love", "this", "movie"]
    assert len(graph["edges"]) == 5
    nearest = textgraph("graph --text 'cat bank dog money' --k 1")["edges"]
    assert {frozenset(edge[:2]) for edge in nearest} == {
        frozenset({"cat", "dog"}),
        frozenset({"bank", "money"}),
    }
    assert (
        len(
            {
                edge[2]
                for edge in textgraph("graph --text 银行下调了贷款利率，股市上涨 --k 2")["edges"]
            }
        )
        > 1
    )
    assert textgraph("graph --text ''") == {"nodes": [], "edges": []}


def test_train_predict_and_explain(textgraph, tmp_path):
    result = textgraph(
        "train toy.csv --model textlevel --seed 3 --epochs 6 --device cpu --window 4"
    )
    assert result["accuracy"] > 0.75
    assert result["macro_f1"] > 0.75
    assert result["epochs"] == 6
    assert result["seconds"] > 0
    for run in (result["run"], shlex.quote(result["folder"])):
        (one,) = textgraph(f"predict {run} --text 'barn wheat harvest'")
        assert one["label"] == "farm"
        assert sum(one["probabilities"].values()) == pytest.approx(1)
    rows = textgraph(f"predict {run} toy.csv")
    assert (len(rows), rows[0]["label"], rows[119]["label"]) == (121, "farm", "sky")
    assert rows[120]["label"] is None  # it has no text
    assert "none of this text's words" in textgraph(f"predict {run} --text zzz")[0]["remark"]
    textgraph(f"predict {run} toy.csv --output out.csv")
    assert len((tmp_path / "out.csv").read_text().splitlines()) == 122
    found = textgraph(f"explain {run} --text 'the old anchor was near the reef'")
    scores = [word["score"] for word in found["words"]]
    assert (found["label"], scores) == ("sea", sorted(scores, reverse=True))
    assert result["run"] in [row["run"] for row in textgraph("runs")]


def test_a_runs_own_command_and_python_lines_reproduce_it(textgraph, workspace):
    first = workspace.run(
        textgraph(
            "train toy.csv --model knn-sgc --epochs 3 --seed 2 --k 2 --no-loops --device cpu"
        )["run"]
    )
    again = workspace.run(
        textgraph(command_line(first.info).removeprefix("textgraph ") + " --device cpu")["run"]
    )
    assert again.probabilities.equals(first.probabilities)
    names = {}
    exec(python_lines(first.info), names)
    assert (names["run"].info.settings, names["run"].info.seed) == (first.info.settings, 2)


def test_an_uncalibrated_run_says_so_with_every_confidence(textgraph, capsys, tmp_path):
    run = textgraph("train toy.csv --model tfidf --no-calibrate")["run"]
    for command in ("predict", "explain"):
        cli.main([command, run, "--text", "barn"])
        assert "uncalibrated" in "".join(capsys.readouterr())
    assert textgraph(f"predict {run} --text barn")[0]["calibrated"] is False
    textgraph(f"predict {run} toy.csv --output out.csv")
    assert "confidence_is_calibrated" in (tmp_path / "out.csv").read_text()


def test_train_says_with_its_score_that_a_label_was_never_trained(textgraph, capsys, tmp_path):
    (tmp_path / "test.csv").write_text(csv_text([("rain and snow", "weather"), ("tide", "sea")]))
    cli.main(shlex.split("train toy.csv --test test.csv --model tfidf"))
    assert "never trained on 'weather'" in capsys.readouterr().out


def test_what_cannot_be_saved_fails_before_the_work(textgraph, capsys, tmp_path, monkeypatch):
    def never(*_):
        pytest.fail("the work was started")

    monkeypatch.setattr("textgraph_core.commands.train.train", never)
    monkeypatch.setattr("textgraph_core.commands.predict.predict_texts", never)
    # A file in the folder's place refuses root too, unlike a folder without write permission.
    (tmp_path / "workspace").touch()
    assert cli.main(["train", "toy.csv"]) == 1
    assert "Nothing can be saved in the workspace" in capsys.readouterr().err
    assert cli.main(shlex.split("predict sample-news-tfidf toy.csv --output workspace/a.csv")) == 1
    assert "There is no folder workspace" in capsys.readouterr().err


def test_predict_into_a_file_keeps_no_probability_for_every_label(textgraph, tmp_path, workspace):
    rows = [(f"word{n % 200} item{n}", f"label{n % 200}") for n in range(20_000)]
    (tmp_path / "many.csv").write_text(csv_text(rows))
    run = train(dataset_of(rows[:600]), Request(model="tfidf", calibrate=False))
    workspace.add_run(run)
    tracemalloc.start()
    textgraph(f"predict {run.info.id} many.csv --output out.csv")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20_000 * 200 * 8  # one Python float for each would take three times that


def test_sweep_over_edges_gives_a_verdict(textgraph):
    result = textgraph("sweep toy.csv --model textgcn --over edges --seeds 2 --epochs 2")
    assert result["verdict"] == "cannot-tell"  # on 24 documents
    assert result["gains"]["none"]["low"] < 0 < result["gains"]["none"]["high"]
    assert "TextGCN, epochs 2 (tuned) on toy" in result["conclusion"]
    assert "keep every document–word edge" in result["conclusion"]


def test_sweep(textgraph):
    result = textgraph("sweep toy.csv --model pdgcn --over d --values 5 2 --seeds 2 --epochs 2")
    assert [(row["value"], row["seeds"]) for row in result["summary"]] == [(2, 2), (5, 2)]
    assert result["best"] == max(result["summary"], key=lambda row: row["validation"])["value"]


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("data nowhere.csv", "no file or folder"),
        ("data toy.csv --label-column topic", "no column 'topic'"),
        ("graph --text a --window 0", "window must be from"),
        ("predict nothing --text a", "no run 'nothing'"),
        ("predict sample-news-tfidf", "either DATA or --text"),
        ("predict sample-news-tfidf toy.csv --output toy.csv", "does not exist yet"),
        ("train toy.csv --model bert", "no model 'bert'"),
        ("train toy.csv --seed -1", "seed"),
    ],
)
@pytest.mark.usefixtures("textgraph")
def test_bad_input_gives_one_message(capsys, command, message):
    assert cli.main([*shlex.split(command), "--json"]) == 1
    printed = capsys.readouterr()
    assert printed.out == ""
    assert message in printed.err
    assert len(printed.err.splitlines()) == 1


@pytest.mark.parametrize(
    "arguments", [["--help"], ["data", "sample-news"], ["graph", "--text", "a b"]]
)
def test_quick_commands_do_not_load_torch(arguments):
    command = [sys.executable, "-X", "importtime", "-m", "textgraph_core.cli", *arguments]
    imports = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True).stderr
    assert "argparse" in imports
    assert "torch" not in imports


def test_help_loads_no_large_library():
    command = [sys.executable, "-X", "importtime", "-m", "textgraph_core.cli", "--help"]
    imports = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True).stderr
    assert "textgraph_core.models" in imports
    assert [name for name in ("numpy", "pydantic", "babel", "torch") if name in imports] == []


def test_a_command_that_has_loaded_triton_ends_in_silence():
    """transformers loads it, beside torch's CUDA build."""
    pytest.importorskip("triton")
    code = "import triton; from textgraph_core import cli; cli.program()"
    ended = subprocess.run([sys.executable, "-c", code, "--help"], capture_output=True, text=True)
    assert (ended.returncode, ended.stderr) == (0, "")
