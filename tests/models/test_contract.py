"""What every model of the registry must do."""

import numpy as np
import pytest

from tests.support import needs_parser, negation_twins, order_twins, twin_dataset
from textgraph_core import Request, explain, register_graph, train
from textgraph_core.models import MODELS, Family
from textgraph_core.runs.run import Run

GRAPH_MODELS = [name for name, entry in MODELS.items() if entry.family is Family.DOCUMENT_GRAPH]
BAG_MODELS = ["pdgcn", "textgcn", "tensorgcn"]
SEQUENCE_MODELS = ["cnn", "lstm", "fasttext", "transformer"]
# Every second word, weighted, with a loop and a repeat that the builder must drop.
register_graph(
    "stride",
    lambda words: [
        (0, 0),
        *((i, i + 2, 1 / (1 + i % 3)) for i in [0, *range(len(words))] if i + 2 < len(words)),
    ],
)
VARIANTS = [
    *((model, {}) for model in MODELS),
    *((model, {"graph": "knn", "hubs": 3}) for model in ("textlevel", "texting", "window-gcn")),
    *(
        (model, {"edges": control})
        for model in ("textlevel", "texting", "pdgcn", "textgcn", "tensorgcn", "knn-sgc")
        for control in ("none", "shuffled")
    ),
    *((model, {"directed": True}) for model in GRAPH_MODELS),
    *((model, {"graph": "stride"}) for model in GRAPH_MODELS),
    *(pytest.param((model, {"graph": "dependency"}), marks=needs_parser) for model in GRAPH_MODELS),
    *((model, {"pieces": "on"}) for model in MODELS if model not in ("ensemble", "gcn")),
    ("pdgcn", {"pieces": "on", "unknown_words": True, "inputs": "vectors"}),
    ("pdgcn", {"pieces": "on", "edges": "cooccurrence"}),
    ("textgcn", {"pieces": "on", "edges": "shuffled"}),
    ("texting", {"nodes": "positions", "edge_dropout": 0.3}),
    ("textlevel", {"nodes": "words", "project": False, "word_learning_rate": 0.05}),
    ("knn-sgc", {"graph": "window"}),
    ("knn-sgc", {"similarity": "context", "vectors": "random"}),
    ("textlevel", {"combine": "mean"}),
    ("textlevel", {"edge_weights": "pmi"}),
    ("textlevel", {"vectors": "random"}),
    ("pdgcn", {"edges": "cooccurrence"}),
    ("pdgcn", {"inputs": "vectors"}),
    ("pdgcn", {"unknown_words": True}),
    ("cnn", {"filter_width": 1}),
    ("lstm", {"bidirectional": False}),
    ("fasttext", {"bigrams": False}),
    ("transformer", {"layers": 2, "passage": 5, "heads": 5}),
]
ODD_TEXTS = [
    "",
    "?!",
    "barn",
    "zzz qqq",
    "anchor anchor anchor",
    "中文 und Ärger",
    "tide comet wheat " * 400,
]


@pytest.fixture(params=VARIANTS, ids=lambda case: " ".join([case[0], *map(str, case[1].values())]))
def run(request, trained):
    model, settings = request.param
    return trained(model, **settings)


def test_it_learns_and_its_score_is_that_of_predict(run, toy):
    test = toy.frame.iloc[toy.rows("test")]
    assert run.info.test.accuracy == np.mean(
        run.predictor.predict(test.text.tolist()) == test.label
    )
    assert run.info.test.accuracy >= 0.75


def test_a_prediction_depends_on_neither_its_batch_nor_its_place(run, toy):
    texts = [*ODD_TEXTS, *toy.frame.text[::12]]
    together = run.predictor.probabilities(texts)
    np.testing.assert_allclose(together.sum(axis=1), 1, atol=1e-5)
    np.testing.assert_allclose(
        np.vstack([run.predictor.probabilities([text]) for text in texts]), together, atol=1e-5
    )
    np.testing.assert_allclose(run.predictor.probabilities(texts[::-1])[::-1], together, atol=1e-5)
    assert run.predictor.probabilities([]).shape == (0, 3)


def test_nothing_is_truncated(run):
    start = "the " * 3000
    ends = run.predictor.probabilities([start + "barn wheat cattle", start + "comet orbit star"])
    assert not np.array_equal(*ends)


def test_a_reloaded_run_predicts_exactly_the_same(run, toy, tmp_path):
    run.save(tmp_path / "run")
    texts = [*ODD_TEXTS, *toy.frame.text]
    np.testing.assert_array_equal(
        Run.load(tmp_path / "run").predictor.probabilities(texts),
        run.predictor.probabilities(texts),
    )
    assert {path.suffix for path in (tmp_path / "run").rglob("*.*")} == {
        ".json",
        ".parquet",
        ".safetensors",
    }


def test_any_text_can_be_explained(run):
    for text in ODD_TEXTS:
        found = explain(run.predictor, text)
        assert found.label == run.predictor.predict([text])[0]
        assert np.isfinite([*found.words.values(), *found.edges.values()]).all()


@pytest.mark.parametrize("model", MODELS)
def test_the_same_seed_gives_the_same_result(model, toy, trained):
    again = train(toy, Request(model=model, settings={"epochs": 8}, device="cpu"))
    np.testing.assert_array_equal(again.probabilities, trained(model).probabilities)


def accuracy_on(twins, model, **settings):
    """The emphasis favours early words, which would give a word's place away with no edges."""
    request = Request(model=model, settings={"emphasis": False, **settings}, calibrate=False)
    return train(twin_dataset(twins), request).info.test.accuracy


@pytest.mark.parametrize("model", GRAPH_MODELS)
def test_it_solves_a_task_that_only_edges_can(model):
    """With fewer texts, `knn-sgc` learns them by heart on some seeds."""
    settings = {"graph": "window", "window": 2, "vectors": "random", "epochs": 20}
    assert accuracy_on(negation_twins(450), model, **settings) >= 0.95
    assert accuracy_on(negation_twins(450), model, **settings, edges="none") == 0.5


@pytest.mark.parametrize("model", GRAPH_MODELS)
def test_only_a_directed_graph_tells_the_word_before_from_the_word_after(model):
    settings = {"graph": "window", "window": 2, "vectors": "random", "epochs": 60}
    assert accuracy_on(order_twins(), model, **settings, directed=True) >= 0.95
    assert accuracy_on(order_twins(), model, **settings) == 0.5


@pytest.mark.parametrize("model", SEQUENCE_MODELS)
def test_a_sequence_model_sees_the_order_that_a_window_graph_cannot(model):
    assert accuracy_on(order_twins(), model, vectors="random", width=16, epochs=30) >= 0.95


@pytest.mark.parametrize("model", BAG_MODELS)
def test_a_corpus_graph_counts_but_cannot_tell_twins_apart(model, trained):
    assert accuracy_on(negation_twins(), model) == 0.5
    all_edges = {"min_pmi": 0.0, "pmi_weight": 1.0} if model != "pdgcn" else {}  # PMIs are low
    real, none = (trained(model, **all_edges, edges=e).probabilities for e in ("real", "none"))
    assert not np.allclose(real, none, atol=1e-4)
