from dataclasses import replace

import numpy as np
import pytest
import torch

from textgraph_core import explain, load_dataset
from textgraph_core.analysis.faithfulness import check
from textgraph_core.analysis.forward_pass import ForwardPass, receptive_field
from textgraph_core.analysis.label_graph import LabelGraph, evidence
from textgraph_core.analysis.model_view import internals, widest_graph, word_graph
from textgraph_core.models import MODELS
from textgraph_core.models.base import NO_EDITS, Edits
from textgraph_core.models.steps import AGGREGATION, LOGITS, POOLING

GRAPH_MODELS = ["textlevel", "texting", "window-gcn", "knn-sgc"]
TEXT = "the old barn was near the wheat plough meadow and a comet"


@pytest.mark.parametrize("model", MODELS)
def test_topic_words_carry_the_prediction(model, trained):
    found = explain(trained(model).predictor, TEXT, given="sky")
    assert (found.label, found.against) == ("farm", "sky")
    assert set(list(found.words)[:2]) <= {"barn", "wheat", "plough", "meadow"}
    assert found.words["comet"] < 0


def test_pdgcn_scores_sum_to_the_logits(trained):
    classifier = trained("pdgcn").predictor
    logits, found = classifier.logits([TEXT])[0], explain(classifier, TEXT, given="sky")
    assert found.exact
    assert sum(found.words.values()) == pytest.approx(float(logits[0] - logits[2]), abs=1e-4)
    np.testing.assert_allclose(
        LabelGraph.of(classifier).contributions(TEXT)[1].sum(), logits, atol=1e-4
    )


@pytest.mark.parametrize("model", ["textlevel", "texting", "window-gcn"])
def test_scores_are_slopes_with_the_readouts_deviation_held_fixed(model, trained):
    classifier = trained(model).predictor
    found, documents = explain(classifier, TEXT, given="sky"), classifier.encode([TEXT])
    batch, word, pair = (
        classifier.model.batch(documents),
        *(next(iter(d)) for d in (found.words, found.edges)),
    )
    words = np.array(documents.words)[batch.node_word]
    ends = zip(words[batch.sender], words[batch.receiver], strict=True)
    last = classifier.model.second if model == "window-gcn" else classifier.model.classify
    deviation = classifier.model(batch).document.std(correction=0)

    def lead(**masks):
        document = classifier.model(replace(batch, **masks)).document[0]
        standardised = (document - document.mean()) / deviation
        logits = (last.weight @ standardised + last.bias).detach() / classifier.temperature
        return float(logits[0] - logits[2])

    for mask, chosen, score in (
        ("node_mask", words == word, found.words[word]),
        ("edge_mask", [{a, b} == set(pair) for a, b in ends], found.edges[pair]),
    ):
        up, down = (lead(**{mask: 1 + step * torch.tensor(chosen)}) for step in (1e-3, -1e-3))
        assert score == pytest.approx((up - down) / 2e-3, rel=0.05)
    assert "shares of the lead" in found.method
    if model != "texting":  # whose gates are not linear in any one direction
        start = float(last.bias[0].detach() - last.bias[2].detach()) / classifier.temperature
        assert start + sum(found.words.values()) == pytest.approx(lead(), rel=1e-3)


@pytest.mark.parametrize("model", MODELS)
def test_removing_a_word_is_the_same_as_not_writing_it(model, trained):
    predictor = trained(model).predictor
    removed = predictor.probabilities([TEXT], Edits(removed=frozenset({"barn", "the"})))
    np.testing.assert_allclose(
        removed,
        predictor.probabilities(["old was near wheat plough meadow and a comet"]),
        atol=1e-6,
    )


@pytest.mark.parametrize("model", GRAPH_MODELS)
def test_the_graph_on_screen_is_the_graph_that_the_model_gets(model, trained):
    classifier = trained(model).predictor
    cut = word_graph(classifier, TEXT).edge_list()[0][:2]
    edits = Edits(removed=frozenset({"near"}), cut=frozenset({cut}), reach=4)
    documents = classifier.encode([TEXT], edits)
    batch = classifier.model.batch(documents, edits)
    words = np.array(documents.words)[batch.node_word]
    given = {
        frozenset(pair)
        for pair in zip(words[batch.sender], words[batch.receiver], strict=True)
        if len(set(pair)) == 2
    }
    wide = widest_graph(classifier, TEXT, edits, 10)
    assert {
        frozenset(edge[:2])
        for edge, level in zip(wide.edge_list(), wide.edges.level, strict=True)
        if level <= 4
    } == given
    assert frozenset(cut) not in given
    assert not np.array_equal(
        classifier.probabilities([TEXT], Edits(reach=6)), classifier.probabilities([TEXT])
    )


def test_each_model_shows_its_own_quantities(trained):
    inside = {
        model: internals(trained(model).predictor, TEXT, NO_EDITS, {"barn"})
        for model in GRAPH_MODELS
    }
    assert 0 < inside["textlevel"].words["barn"]["gate η"] < 1
    assert sum(edge["won"] for edge in inside["textlevel"].edges.values()) == pytest.approx(1)
    assert 0 < inside["texting"].words["barn"]["attention"] < 1
    assert inside["knn-sgc"].words["barn"]["importance α"] > 0


@pytest.mark.parametrize("model", ["pdgcn", "texting"])
def test_on_r8_the_top_words_cost_five_times_what_random_ones_do(shared_data, workspace, model):
    dataset, predictor = (
        load_dataset(shared_data / "benchmarks/r8.csv.gz"),
        workspace.run(f"r8-{model}").predictor,
    )
    assert workspace.run(f"r8-{model}").info.dataset.hash == dataset.info.hash
    checks = [
        check(predictor, text, explain(predictor, text))
        for text in dataset.frame.text[dataset.rows("test")[::25]]
    ]
    assert np.mean([one.top_fall for one in checks]) >= 5 * abs(
        np.mean([one.random_fall for one in checks])
    )


def test_the_label_graph_and_its_evidence(toy, trained):
    graph = LabelGraph.of(trained("pdgcn").predictor)
    for by in ("trained score", "counts"):
        assert set(graph.telling_words("sea", 4, by)) <= {
            "harbour",
            "anchor",
            "tide",
            "sail",
            "vessel",
            "reef",
            "gull",
            "trawler",
        }
    found = evidence(toy, "anchor", "sea", most=1000)
    assert len(found) == graph.profile("anchor").documents["sea"] > 0
    assert all(
        toy.frame.text[row][token.start : token.end] == "anchor" and toy.frame.split[row] == "train"
        for row, token in found
    )


@pytest.mark.parametrize("settings", [{}, {"directed": True}], ids=["plain", "directed"])
@pytest.mark.parametrize("model", GRAPH_MODELS)
def test_a_lessons_numbers_are_the_models_own(model, settings, trained):
    classifier = trained(model, **settings).predictor
    numbers = ForwardPass.of(classifier, TEXT)
    np.testing.assert_allclose(
        numbers.probabilities, classifier.probabilities([TEXT])[0], atol=1e-6
    )
    assert numbers.first_round.by_largest == (model == "textlevel")
    assert bool(numbers.first_round.sent_formula) == bool(settings)
    for node in range(len(numbers.words)):
        terms = [weight * value for weight, value in numbers.terms(node, dimension=0)]
        result = max(terms) if model == "textlevel" else sum(terms)
        assert result == pytest.approx(numbers.received[node, 0], abs=1e-5)
    pooled = numbers.pooled
    extra = pooled.states.amax(dim=0) if model == "texting" else 0
    np.testing.assert_allclose(
        pooled.weight @ pooled.states + extra, numbers.step(POOLING).value[0], atol=1e-5
    )


@pytest.mark.parametrize(
    ("settings", "aggregation", "readout"),
    [
        ({}, "M_i = max_j e_ji r_j", "standardising"),
        ({"combine": "mean", "readout": "sum"}, "M_i = mean_j e_ji r_j", "activation"),
    ],
)
def test_a_lessons_formulas_are_those_that_ran(settings, aggregation, readout, trained):
    numbers = ForwardPass.of(trained("textlevel", **settings).predictor, TEXT)
    assert numbers.step(AGGREGATION).formula == aggregation
    assert [step.name for step in numbers.steps[-3:]] == [POOLING, readout, LOGITS]
    assert numbers.update_formulas()[-1] == "r′_i = (1 − η_i) M_i + η_i r_i"


def test_the_receptive_field_grows_and_wide_windows_blur(trained):
    classifier, text = trained("texting").predictor, "barn wheat tide sail comet orbit old new reef"
    heard = [
        np.flatnonzero(receptive_field(classifier, text, 0, rounds)).tolist() for rounds in range(3)
    ]
    assert heard == [[0], [0, 1, 2], [0, 1, 2, 3, 4]]
    narrow, wide = (
        ForwardPass.of(classifier, text, Edits(reach=window)).mean_likeness() for window in (2, 9)
    )
    assert wide > max(narrow, 0.8)
