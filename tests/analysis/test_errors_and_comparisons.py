import numpy as np
import pytest
from scipy import stats

from tests.support import dataset_of, toy_rows
from textgraph_core import Request, TextGraphError, load_dataset, train
from textgraph_core.analysis import comparison
from textgraph_core.analysis.document_map import document_map
from textgraph_core.analysis.doubtful_labels import cross_validated, doubtful_labels
from textgraph_core.analysis.error_signs import error_signs
from textgraph_core.analysis.graph_sizes import graph_sizes
from textgraph_core.analysis.predictions import held_out_predictions
from textgraph_core.analysis.similar import TrainingIndex
from textgraph_core.data.dataset import Dataset
from textgraph_core.data.versions import Changes, adopt_texts, revise
from textgraph_core.runs.run import Run


def flipped(dataset, rows, seed=0):
    rng, labels = np.random.default_rng(seed), set(dataset.label_counts())
    return revise(
        dataset,
        Changes(
            {row: str(rng.choice(sorted(labels - {dataset.frame.label[row]}))) for row in rows}
        ),
    )


def test_each_sign_finds_its_own_case():
    training = [(text, label, "train") for text, label in toy_rows()]
    cases = {
        "Mostly unknown words": ("xx yy zz qq ww vv barn wheat", "sea"),
        "Very short": ("comet", "sea"),
        "Twin with another label": (training[50][0], "sky"),
    }
    dataset = dataset_of(
        [*training, *((*case, "test") for case in cases.values())], ("text", "label", "split")
    )
    run, other = (train(dataset, Request(model=model)) for model in ("tfidf", "pdgcn"))
    errors, index = held_out_predictions(run, dataset, "test"), TrainingIndex.of(dataset)
    signs = error_signs(errors, run, dataset, index, [other])
    assert errors.wrong.all()
    np.testing.assert_array_equal(signs[list(cases)], np.eye(3))
    assert signs["All models agree"].all()
    assert not signs["Often confused"].any()

    repeated = errors.iloc[[0, 0, 0, 1]].assign(
        confidence=0.5, label_confidence=[0.45, 0.1, 0.1, 0.1]
    )
    signs = error_signs(repeated, run, dataset, index, [])
    assert signs["Often confused"].tolist() == [True, True, True, False]
    assert signs["Close call"].tolist() == [True, False, False, False]
    assert not signs["All models agree"].any()


@pytest.mark.parametrize("always_the_same_mistake", [False, True])
def test_wrong_training_labels_are_found_by_cross_validation(toy, always_the_same_mistake):
    rows = toy.rows("train")[::20].tolist()
    noisy = flipped(toy, rows)
    if always_the_same_mistake:
        rows = toy.rows("train")[:25:5].tolist()
        noisy = revise(toy, Changes(dict.fromkeys(rows, "sea")))
    ranked = doubtful_labels(cross_validated(noisy), noisy)
    assert set(ranked.index[ranked.listed]) == set(rows)
    assert not doubtful_labels(cross_validated(toy), toy).listed.any()


@pytest.mark.parametrize("model", ["pdgcn", "texting"])
def test_flipped_r8_test_labels_rank_first(shared_data, workspace, model):
    dataset = load_dataset(shared_data / "benchmarks/r8.csv.gz")
    test = dataset.rows("test")
    rows = np.random.default_rng(0).choice(test, len(test) // 20, replace=False).tolist()
    ranked = doubtful_labels(
        workspace.run(f"r8-{model}").probabilities.loc[test], flipped(dataset, rows)
    )
    assert ranked.index[: len(rows)].isin(rows).mean() >= 0.8


def test_the_score_on_the_original_labels_stands_beside_the_new_one(toy, trained):
    run = train(
        flipped(toy, toy.rows("test")[:6].tolist()), Request(model="tfidf", settings={"epochs": 8})
    )
    assert run.info.test_original == trained("tfidf").info.test
    assert run.info.test.accuracy < run.info.test_original.accuracy
    with pytest.raises(TextGraphError, match="different test sets"):
        comparison.run_table([run.info, trained("tfidf").info])
    with pytest.raises(TextGraphError, match="different test sets"):
        comparison.compare_pair(run, trained("tfidf"), toy)


def test_intervals_and_mcnemar_agree_with_scipy(toy, trained):
    assert comparison.wilson_interval(0.9, 50) == pytest.approx(
        stats.binomtest(45, 50).proportion_ci(method="wilson"), abs=1e-4
    )
    run = trained("tfidf")
    spoiled = run.probabilities.copy()
    spoiled.loc[toy.rows("test")[:7]] = [0.0, 0.0, 1.0]
    pair = comparison.compare_pair(
        run, Run(run.info, run.predictor, spoiled.astype("float32")), toy
    )
    assert (pair.only_first_right, pair.only_second_right, len(pair.disagreements)) == (7, 0, 7)
    assert pair.p_value == pytest.approx(stats.binomtest(0, 7).pvalue)
    assert not pair.is_noise
    assert comparison.compare_pair(run, run, toy).is_noise


def test_runs_of_a_grown_dataset_pair_on_the_same_test_documents(toy, trained):
    grown = adopt_texts(toy, {"barn wheat plough": "farm"})
    # In another order, so that stored predictions cannot be matched by row.
    grown = Dataset.create("grown", grown.frame[::-1])
    before, after = trained("pdgcn", epochs=1), train(grown, Request(model="tfidf"))
    for dataset in (toy, grown):
        pair = comparison.compare_pair(after, before, dataset)
        gained = round(24 * (after.info.test.accuracy - before.info.test.accuracy))
        assert pair.only_first_right - pair.only_second_right == gained


def test_a_score_says_when_it_misleads(toy, trained):
    assert trained("tfidf").info.caveats() == []
    rows = [(text, label, "train") for text, label in toy_rows()]
    rows += [("rain and snow", "weather", "test"), ("tide and sail", "sea", "test")]
    run = train(dataset_of(rows, ("text", "label", "split")), Request(model="tfidf"))
    assert run.info.caveats()[-1] == (
        "It was never trained on 'weather', so it cannot be right on 1 document."
    )
    run.info.test.confusion = [("farm", "sea", 9), ("sea", "sea", 90)]
    assert run.info.caveats() == ["It gives every document the label 'sea'."]


def test_graph_sizes_of_a_countable_dataset():
    sizes = graph_sizes(dataset_of([("red fox runs", "x"), ("red hen", "y")]))
    assert sizes.nodes.tolist() == [6, 6, 6, 5, 2]
    assert sizes.cells.tolist() == [36, 36, 12, 13, 6]
    assert sizes.stored.iloc[3] == 8


def test_the_map_keeps_a_labels_documents_together(toy, trained):
    points = document_map(
        trained("texting").predictor, held_out_predictions(trained("texting"), toy)
    )
    places = points[["x", "y"]].to_numpy()
    distances = np.linalg.norm(places[:, None] - places, axis=2) + np.diag(
        np.full(len(places), np.inf)
    )
    assert (points.label.to_numpy()[distances.argmin(axis=1)] == points.label).mean() > 0.85


@pytest.mark.parametrize(("right", "wrong"), [(0, 1), (1, 0), (7, 7), (0, 30), (3, 9), (6600, 932)])
def test_they_agree_with_scipy_at_the_edges_too(right, wrong):
    expected = stats.binomtest(right, right + wrong)
    assert comparison.wilson_interval(right / (right + wrong), right + wrong) == pytest.approx(
        tuple(expected.proportion_ci(method="wilson"))
    )
    assert comparison.mcnemar(right, wrong) == pytest.approx(expected.pvalue)
    assert comparison.mcnemar(0, 0) == 1
