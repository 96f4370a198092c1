"""The dependency graph, and its parses."""

import json
from importlib import metadata

import numpy as np
import pytest

from tests.support import dataset_of, needs_parser, toy_rows
from textgraph_core import GraphTextClassifier, Request, TextGraphError, cli, train
from textgraph_core.analysis.model_view import word_graph
from textgraph_core.analysis.word_graph import untrained_graph
from textgraph_core.builders.settings import GraphSettings
from textgraph_core.models.base import Edits
from textgraph_core.text import parses
from textgraph_core.text.cache import Cache
from textgraph_core.text.tokens import tokenize

SENTENCE = "The old dog chased a cat."


def arcs_of(graph):
    return {(a, name, b) for a, b, name in graph.to_networkx().edges(data="relation")}


def parsed(text):
    return arcs_of(untrained_graph(text, GraphSettings(graph="dependency")))


@needs_parser
def test_an_edge_points_from_the_head_and_names_the_relation():
    assert parsed(SENTENCE) == {
        ("dog", "det", "the"),
        ("dog", "amod", "old"),
        ("chased", "nsubj", "dog"),
        ("chased", "dobj", "cat"),
        ("cat", "det", "a"),
    }
    assert parsed("我不喜欢这个电影。") >= {("喜欢", "nsubj", "我"), ("喜欢", "neg", "不")}


@needs_parser
def test_spacing_changes_no_parse():
    assert parsed("  The old\r\ndog   chased\ta cat.\n") == parsed(SENTENCE)


@needs_parser
@pytest.mark.parametrize(
    "text",
    [
        "John's well-known U.S. friend isn't here (yet), is he?",
        "这部iPhone手机一点也不好看，价格却高达5999元",
        "A dog barked. " * 500,  # several pieces
        "x" * 12_000 + " and more",
    ],
    ids=["English", "Chinese", "long", "no spaces"],
)
def test_our_tokens_form_trees_however_spacy_splits_them(text):
    (arcs,) = parses.parse([text])
    head = arcs["head"]
    assert len(head) == len(tokenize(text))
    assert 1 <= (head == parses.NO_HEAD).sum() <= max(2, text.count(". "))
    above = np.arange(len(head))
    for _ in range(30):
        above = np.where(above == parses.NO_HEAD, above, head[above])
    assert (above == parses.NO_HEAD).all()


@needs_parser
@pytest.mark.parametrize("parser", [parses.ENGLISH, parses.CHINESE])
def test_every_relation_of_the_parsers_has_a_name(parser):
    labels = parses._pipeline(parser).get_pipe("parser").labels
    assert set(labels) - set(parses.RELATIONS) == {"ROOT"}


@needs_parser
def test_a_text_is_parsed_once_and_the_cache_holds_no_text(workspace, monkeypatch):
    first = parsed(SENTENCE)
    monkeypatch.setattr(parses, "_pipeline", None)
    assert parsed(SENTENCE) == first
    assert b"chased" not in (workspace.root / "cache" / "parses.sqlite").read_bytes()


@needs_parser
def test_a_damaged_cache_changes_no_answer(workspace):
    first = parsed(SENTENCE)
    (workspace.root / "cache" / "parses.sqlite").write_bytes(b"not a database" * 100)
    assert parsed(SENTENCE) == first


def test_a_cache_drops_its_oldest_entries_to_stay_within_its_bound(workspace):
    cache, keys = Cache("trial", most_bytes=250_000), [b"a", b"b", b"c", b"d"]
    for key in keys:
        cache.write({key: bytes(100_000)})
    assert list(cache.read(keys)) == [b"c", b"d"]
    assert (workspace.root / "cache" / "trial.sqlite").stat().st_size < 400_000


@needs_parser
def test_removing_a_word_takes_only_its_own_edges(trained):
    classifier = trained("texting", graph="dependency").predictor
    left = arcs_of(word_graph(classifier, SENTENCE, Edits(removed=frozenset({"cat"}))))
    assert left == {arc for arc in parsed(SENTENCE) if "cat" not in arc}


@needs_parser
@pytest.mark.parametrize("model", ["texting", "textlevel"])
def test_relations_tell_the_subject_from_the_object(model):
    others = ["teacher", "farmer", "doctor", "pilot", "child", "girl", "man", "woman", "boy"]
    rows = [
        (text, label, "test" if other in others[:2] else "train")
        for other in others
        for verb in ("chased", "saw", "followed", "found", "watched", "helped")
        for label, text in (
            ("subject", f"The dog {verb} a {other}."),
            ("object", f"A {other} {verb} the dog."),
        )
    ]
    settings = {"graph": "dependency", "emphasis": False, "vectors": "random"}
    request = Request(model=model, settings=settings, calibrate=False)
    run = train(dataset_of(rows, ("text", "label", "split")), request)
    assert run.info.test.accuracy >= 0.95


@needs_parser
def test_the_command_line_and_python_give_arrows_and_names(capsys):
    assert cli.main(["graph", "--text", SENTENCE, "--graph", "dependency", "--json"]) == 0
    printed = json.loads(capsys.readouterr().out)
    named = zip(printed["edges"], printed["relations"], strict=True)
    assert {(a, name, b) for (a, b, _), name in named} == parsed(SENTENCE)
    fitted = GraphTextClassifier(settings={"graph": "dependency"}, epochs=1, calibrate=False)
    graph = fitted.fit(*zip(*toy_rows(5), strict=True)).graph(SENTENCE)
    assert graph.is_directed()
    assert graph.edges["chased", "dog"]["relation"] == "nsubj"


@needs_parser
@pytest.mark.parametrize(
    "text", ["Собака гонится за кошкой", "犬が猫を追いかけている", "개가 고양이를 쫓는다"]
)
def test_another_script_is_refused(text):
    dataset = dataset_of([(f"{text} {n}", "ab"[n % 2]) for n in range(20)])
    with pytest.raises(TextGraphError, match="for English and Chinese"):
        train(dataset, Request(model="texting", settings={"graph": "dependency"}))


def test_without_spacy_the_message_gives_the_install_command(toy, monkeypatch):
    def absent(name):
        raise metadata.PackageNotFoundError(name)

    monkeypatch.setattr(parses.metadata, "version", absent)
    with pytest.raises(TextGraphError, match=r"pip install .spacy.*spacy download en_core_web_sm"):
        train(toy, Request(model="texting", settings={"graph": "dependency"}))
