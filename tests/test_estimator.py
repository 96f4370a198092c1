import pickle

import numpy as np
import pandas as pd
import pytest
import torch
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from tests.support import toy_rows
from textgraph_core import GraphTextClassifier

TEXTS, LABELS = map(list, zip(*toy_rows(), strict=True))


def test_pipeline_and_cross_validation_over_a_series():
    texts = pd.Series(TEXTS, index=range(500, 620))
    pipeline = make_pipeline(
        FunctionTransformer(lambda series: series.str.upper()), GraphTextClassifier("pdgcn")
    )
    assert cross_val_score(pipeline, texts, pd.Series(LABELS), cv=2).min() > 0.8


def test_grid_search_in_other_processes():
    search = GridSearchCV(
        GraphTextClassifier("textlevel", epochs=6),
        {"window": np.array([2, 4])},
        cv=2,
        n_jobs=2,
        error_score="raise",
    )
    best = search.fit(TEXTS, LABELS).best_estimator_
    assert search.best_score_ > 0.8
    assert best.run_.info.settings["window"] == search.best_params_["window"]
    assert clone(best).get_params() == best.get_params()


def test_labels_keep_their_type_and_order_through_saving(tmp_path, workspace):
    numbers = [{"farm": 10, "sea": 2, "sky": -1}[label] for label in LABELS]
    fitted = GraphTextClassifier(epochs=6).fit(TEXTS, numbers)
    texts = ["barn wheat plough", "tide anchor reef"]
    run_id = fitted.save()
    copies = [
        GraphTextClassifier.load(run_id),
        GraphTextClassifier.load(fitted.save(tmp_path / "run")),
        pickle.loads(pickle.dumps(fitted)),
    ]
    for estimator in (fitted, *copies):
        assert estimator.classes_.tolist() == [-1, 2, 10]
        assert estimator.predict(texts).tolist() == [10, 2]
        np.testing.assert_array_equal(estimator.predict_proba(texts), fitted.predict_proba(texts))
    assert workspace.has("dataset", workspace.run(run_id).info.dataset.id)


def test_a_shipped_run_its_graph_and_its_explanation():
    estimator = GraphTextClassifier.load("sample-news-texting")
    graph = estimator.graph("I love this movie")
    assert (list(graph.nodes), graph.number_of_edges()) == (["i", "love", "this", "movie"], 5)
    assert estimator.explain("The striker scored in the cup final").label == "sport"
    assert pickle.loads(pickle.dumps(estimator)).predict(["The striker scored"]).tolist() == [
        "sport"
    ]


def test_bad_input():
    with pytest.raises(NotFittedError):
        GraphTextClassifier().predict(["a"])
    for texts, labels, message in [
        ("one string", ["a"], "list of texts"),
        (["a", None], ["x", "y"], "Item 1"),
        (["a", "b"], ["x"], "inconsistent"),
        (["a", "b"], ["x", None], "missing"),
    ]:
        with pytest.raises(ValueError, match=message):
            GraphTextClassifier().fit(texts, labels)


def test_a_random_state_works_and_the_callers_torch_numbers_are_left_alone():
    def fitted():
        chosen = np.random.RandomState(7)
        return GraphTextClassifier(epochs=2, random_state=chosen).fit(TEXTS, LABELS)

    before = torch.manual_seed(123).get_state()
    one, other = fitted(), GraphTextClassifier.load(fitted().save())
    assert torch.equal(torch.get_rng_state(), before)
    np.testing.assert_array_equal(one.predict_proba(TEXTS), other.predict_proba(TEXTS))
