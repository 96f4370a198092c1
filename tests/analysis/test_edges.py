"""Leanings, the worth of edges, and graphs other than a run's own."""

import numpy as np
import pytest

from textgraph_core import explain
from textgraph_core.analysis.edge_worth import CUT_ALL, has_edges, leads, turned_by_edges
from textgraph_core.analysis.label_counts import LabelCounts
from textgraph_core.analysis.label_graph import LabelGraph
from textgraph_core.analysis.leanings import leanings, rounds_of
from textgraph_core.analysis.model_view import reads, word_graph
from textgraph_core.analysis.predictions import held_out_predictions
from textgraph_core.models.base import NO_EDITS, Edits
from textgraph_core.trainers.orthogonality import label_products

TEXT = "barn wheat tide plough comet harvest"
ROUNDS = {"texting": 2, "textlevel": 1, "window-gcn": 2, "knn-sgc": 1, "gcn": 1}


@pytest.mark.parametrize(("model", "rounds"), ROUNDS.items())
def test_the_last_leanings_add_up_to_the_logits_less_their_bias(trained, model, rounds):
    classifier = trained(model).predictor
    found = leanings(classifier, TEXT)
    order = [classifier.labels.index(label) for label in found.labels]
    layer = next(m for m in classifier.model.modules() if type(m).__name__ == "LastLayer")
    logits = (classifier.logits([TEXT])[0] - layer.bias / classifier.temperature).detach().numpy()
    assert (rounds_of(classifier, TEXT), len(found.pushes)) == (rounds, rounds + 1)
    np.testing.assert_allclose(
        found.pushes[-1].sum(axis=0), logits[order] - logits.mean(), atol=1e-3
    )


@pytest.mark.parametrize("model", ROUNDS)
@pytest.mark.parametrize("text", ["barn", "barn barn", "zzyzx qwerty"])
def test_odd_texts_have_leanings_too(trained, model, text):
    classifier = trained(model).predictor
    assert np.isfinite(leanings(classifier, text).pushes).all()
    emptied = leanings(classifier, text, Edits(removed=frozenset(text.split())))
    assert not emptied.pushes.any()


def test_a_words_first_leaning_owes_nothing_to_its_neighbours(workspace):
    classifier = workspace.run("sample-reviews-gcn").predictor
    one, other = (leanings(classifier, text) for text in ("was not good", "was very good"))
    assert one.after(0)["good"] == pytest.approx(other.after(0)["good"])
    assert one.after(1)["good"][0] != other.after(1)["good"][0]


@pytest.mark.parametrize("model", ROUNDS)
def test_cutting_all_edges_is_cutting_each(trained, model):
    classifier = trained(model).predictor
    each = Edits(cut=frozenset((a, b) for a, b, _ in word_graph(classifier, TEXT).edge_list()))
    np.testing.assert_allclose(
        classifier.logits([TEXT], CUT_ALL), classifier.logits([TEXT], each), atol=1e-5
    )
    assert not np.allclose(classifier.logits([TEXT], CUT_ALL), classifier.logits([TEXT]))


def test_the_worth_of_edges_moves_where_the_probability_does_not(workspace):
    predictor, texts = workspace.run("sample-reviews-texting").predictor, ["not good", "not great"]
    assert predictor.probabilities(texts)[:, 0].min() > 0.995
    one, other = (leads(predictor, text, NO_EDITS, "negative", "positive") for text in texts)
    assert abs(np.diff(one) - np.diff(other)) > 0.1
    logits = predictor.logits(texts[:1], CUT_ALL)[0]
    assert one[1] == pytest.approx(float(logits[0] - logits[1]), abs=1e-4)


@pytest.mark.parametrize("run_id", ["sample-reviews-texting", "sample-news-window-gcn"])
def test_documents_put_right_and_wrong_account_for_the_change_in_accuracy(workspace, run_id):
    run = workspace.run(run_id)
    table = held_out_predictions(run, workspace.dataset(run.info.dataset.id), "test")
    turned = turned_by_edges(run.predictor, table)
    cut = np.array(run.info.labels)[
        run.predictor.probabilities(list(table.text), CUT_ALL).argmax(1)
    ]
    assert (~turned.wrong).sum() - turned.wrong.sum() == (~table.wrong).sum() - (
        cut == table.label
    ).sum()
    assert len(turned)
    assert (turned.worth > 0).all()
    assert turned_by_edges(run.predictor, table.drop(index=turned.index)).empty


def test_an_ensemble_has_its_leading_members_edges(trained):
    predictor = trained("ensemble").predictor
    assert has_edges(predictor)
    assert not has_edges(trained("pdgcn").predictor)
    assert not has_edges(trained("texting", edges="none").predictor)
    found = explain(predictor, TEXT)
    assert np.diff(leads(predictor, TEXT, NO_EDITS, found.label, found.against)) != 0


@pytest.mark.parametrize(
    ("model", "settings", "is_read"),
    [
        ("texting", {}, True),
        ("textlevel", {}, True),
        ("knn-sgc", {}, True),
        ("texting", {"vectors": "random"}, True),
        ("texting", {"edges": "none"}, False),
        ("pdgcn", {}, False),
        ("tfidf", {}, False),
    ],
)
def test_any_run_gives_the_window_and_the_knn_graph(trained, model, settings, is_read):
    classifier = trained(model, **settings).predictor
    window, knn = Edits(graph="window", reach=2), Edits(graph="knn", reach=5)
    assert [len(word_graph(classifier, TEXT, edits).edges) for edits in (window, knn)] == [5, 15]
    assert reads(classifier, knn) == is_read
    same = np.allclose(classifier.logits([TEXT], window), classifier.logits([TEXT], knn))
    assert same != is_read


@pytest.fixture
def counts(workspace):
    graph = LabelGraph.of(workspace.run("sample-news-pdgcn").predictor)
    return LabelCounts.of(graph, workspace.dataset("sample-news"))


def test_shared_words_join_all_labels_and_leave_out_those_that_every_label_has(counts):
    graph = counts.graph
    words = graph.shared_words(graph.labels, 24)
    linked = np.array([graph.profile(word).documents > 0 for word in words])
    assert (linked.sum(axis=1) >= 2).all()
    assert linked.any(axis=0).all()
    assert not {"the", "a", "of", "and"} & set(words)


def test_the_counts_grow_to_the_runs_own(counts):
    words = ["the", "bank"]
    final = [counts.graph.profile(word).documents for word in words]
    np.testing.assert_array_equal(counts.after(len(counts.targets), words), final)
    assert 0 < counts.after(10, words).sum() <= 20


def test_a_hidden_word_gets_its_label_back_from_its_company(counts):
    ties, estimate = counts.estimate("coach")
    assert "coach" not in ties
    assert (counts.graph.labels[estimate.argmax()], estimate.sum()) == ("sport", pytest.approx(1))


def test_the_orthogonality_loss_sets_labels_at_right_angles(toy):
    without, with_it = (
        np.square(label_products(toy, ["farm", "sea", "sky"], weight) - np.eye(3)).mean()
        for weight in (0, 1)
    )
    assert with_it < without / 5
