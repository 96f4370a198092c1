"""What every model of the registry must do."""

import numpy as np
import pytest

from textgraph_core import Request, explain, train
from textgraph_core.models import MODELS, model_class
from textgraph_core.runs.run import Run

VARIANTS = [
    *((model, {}) for model in MODELS),
    *((model, {"graph": "knn", "hubs": 3}) for model in ("textlevel", "texting", "window-gcn")),
    *(
        (model, {"edges": control})
        for model in ("textlevel", "texting", "pdgcn", "textgcn", "knn-sgc")
        for control in ("none", "shuffled")
    ),
    ("knn-sgc", {"graph": "window"}),
    ("knn-sgc", {"similarity": "context", "vectors": "random"}),
    ("textlevel", {"combine": "mean"}),
    ("textlevel", {"edge_weights": "pmi"}),
    ("textlevel", {"vectors": "random"}),
    ("pdgcn", {"edges": "cooccurrence"}),
    ("pdgcn", {"inputs": "vectors"}),
    ("pdgcn", {"unknown_words": True}),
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


@pytest.mark.parametrize("model", [name for name in MODELS if model_class(name).Settings.PAPER])
def test_the_papers_recipe_trains(model, toy):
    run = train(toy, Request(model=model, settings={"epochs": 40}, paper=True))
    assert run.info.settings.items() >= {**model_class(model).Settings.PAPER, "epochs": 40}.items()
    assert run.info.test.accuracy >= 0.75
