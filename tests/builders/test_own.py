"""A user's own graph function."""

import json
import os

import numpy as np
import pytest

from tests.support import csv_text, toy_rows, wait_for
from textgraph_core import Request, TextGraphError, cli, explain, register_graph, train
from textgraph_core.analysis.forward_pass import ForwardPass
from textgraph_core.analysis.word_graph import untrained_graph
from textgraph_core.builders import graph_names, own
from textgraph_core.builders.settings import GraphSettings
from textgraph_core.paths import GRAPHS_VARIABLE
from textgraph_core.trainers.jobs import JobQueue

STAR = """
from itertools import pairwise

def _others(words):
    return range(1, len(words))

def star(words):
    for i in _others(words):
        yield 0, i
"""


@pytest.fixture(autouse=True)
def no_graphs(monkeypatch):
    monkeypatch.setattr(own, "_registered", {})
    monkeypatch.setenv(GRAPHS_VARIABLE, "")  # so that what --graphs sets is undone


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "my graphs.py"
    path.write_text(STAR)
    return path


def edges_of(text, **settings):
    return untrained_graph(text, GraphSettings(**settings)).edge_list()


def test_loops_repeats_and_empty_edges_are_dropped():
    register_graph("mine", lambda _: [(1, 0, 0.5), [0, 1, 2], (2, 2), (0, 2, 0), np.array([3, 2])])
    assert edges_of("A b c d", graph="mine") == [("a", "b", 2), ("c", "d", 1)]
    assert edges_of("A b c d", graph="mine", directed=True) == [
        ("a", "b", 2),
        ("b", "a", 0.5),
        ("d", "c", 1),
    ]


@pytest.mark.parametrize("model", ["texting", "textlevel", "window-gcn", "knn-sgc"])
def test_every_model_reads_the_weights(model, toy):
    weight = 1.0
    register_graph("mine", lambda words: [(0, 1, weight), (1, 2)])
    request = Request(model=model, settings={"graph": "mine", "epochs": 1}, calibrate=False)
    classifier = train(toy, request).predictor
    before = ForwardPass.of(classifier, "barn tide comet").weight
    weight = 0.25
    assert ForwardPass.of(classifier, "barn tide comet").weight[0] < 0.8 * before[0]


def test_a_copy_of_the_window_graph_trains_to_the_same_run(toy, trained):
    register_graph("near", lambda w: [(i, j) for j in range(len(w)) for i in range(j) if j - i < 3])
    run = train(toy, Request(model="texting", settings={"graph": "near", "epochs": 8}))
    np.testing.assert_array_equal(run.probabilities, trained("texting").probabilities)
    text = "barn tide comet wheat"
    assert explain(run.predictor, text).edges == explain(trained("texting").predictor, text).edges


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda words: [(0, len(words))], r"gave \(0, 3\) for “a b c”.* from 0 to 2"),
        (lambda _: [(-1, 0)], r"gave \(-1, 0\)"),
        (lambda words: [(words[0], words[1])], r"gave \('a', 'b'\)"),
        (lambda _: [(0.0, 1)], "whole numbers"),
        (lambda _: [(0, 1, -0.5)], "a weight of 0 or more"),
        (lambda _: [(0, 1, float("nan"))], "a weight of 0 or more"),
        (lambda _: [(0, 1, 1, 1)], "An edge is"),
        (lambda _: (0, 1), "gave 0"),
        (lambda _: None, "must return or yield"),
        (lambda words: words[9], "failed on “a b c”: IndexError"),
    ],
)
def test_a_faulty_function_is_told_what_it_did(function, message):
    register_graph("mine", function)
    with pytest.raises(TextGraphError, match=f"'mine'.*{message}"):
        edges_of("a b c", graph="mine")


@pytest.mark.parametrize("name", ["window", "", "two words", "<b>", "-x", None])
def test_some_names_will_not_do(name):
    with pytest.raises(TextGraphError, match="will not do"):
        register_graph(name, list)


def test_a_run_stores_only_the_name_and_says_when_that_is_missing(toy, workspace, file, capsys):
    (file.parent / "toy.csv").write_text(csv_text(toy_rows()))
    training = ["train", str(file.parent / "toy.csv"), "--graph", "star", "--no-calibrate"]
    assert cli.main([*training, "--graphs", str(file), "--json"]) == 0
    run = json.loads(capsys.readouterr().out)["run"]
    stored = b"".join(path.read_bytes() for path in workspace.find("run", run).rglob("*.json"))
    assert b'"star"' in stored
    assert b"my graphs" not in stored
    assert cli.main(["explain", run, "--text", "barn tide comet", "--json"]) == 0
    edges = {tuple(edge["words"]) for edge in json.loads(capsys.readouterr().out)["edges"]}
    assert edges == {("barn", "tide"), ("barn", "comet")}

    os.environ[GRAPHS_VARIABLE] = ""
    assert len(workspace.run(run).probabilities)  # it still opens, with its stored answers
    for command in (["predict", run, "--text", "barn tide"], training):
        assert cli.main(command) == 1
        assert "The graph 'star' is not registered" in capsys.readouterr().err


def test_it_sweeps_beside_ours_and_trains_in_the_worker(toy, workspace, file, capsys):
    workspace.add_dataset(toy)
    sweep = ["sweep", toy.info.id, "--over", "graph", "--values", "window", "star", "--seeds", "1"]
    assert cli.main(["--graphs", str(file), *sweep, "--epochs", "2", "--json"]) == 0
    summary = json.loads(capsys.readouterr().out)["summary"]
    assert [row["value"] for row in summary] == ["window", "star"]
    request = Request(model="texting", settings={"graph": "star", "epochs": 1}, calibrate=False)
    job = JobQueue(workspace).submit(toy.info.id, request)
    wait_for(lambda: workspace.has("run", job.id))
    assert workspace.run(job.id).info.settings["graph"] == "star"


def test_the_file_gives_its_own_public_functions_or_what_it_registers(file):
    os.environ[GRAPHS_VARIABLE] = str(file)
    assert graph_names() == ["window", "knn", "dependency", "star"]
    file.write_text(f"{STAR}\nimport textgraph_core\ntextgraph_core.register_graph('hub', star)")
    os.utime(file, ns=(1, 1))
    assert graph_names()[3:] == ["hub"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("x = 1\ny = z", "NameError: name 'z' is not defined (line 2)"),
        ("def f(words:", "SyntaxError"),
        ("x = 1", "has no function"),
        ("def window(words): return []", "'window' will not do"),
        (None, "does not exist"),
    ],
)
def test_a_faulty_file_gets_one_message(file, content, message, capsys):
    file.unlink() if content is None else file.write_text(content)
    assert cli.main(["graph", "--text", "a b", "--graphs", str(file)]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line
    assert file.name in line
