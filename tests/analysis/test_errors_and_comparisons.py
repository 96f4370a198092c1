import numpy as np
import pandas as pd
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
from textgraph_core.data.versions import correct_labels
from textgraph_core.runs.run import Run


def flipped(dataset, rows, seed=0):
    rng, labels = np.random.default_rng(seed), set(dataset.label_counts())
    return correct_labels(
        dataset, {row: str(rng.choice(sorted(labels - {dataset.frame.label[row]}))) for row in rows}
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


def test_wrong_training_labels_are_found_by_cross_validation(toy):
    rows = toy.rows("train")[::20].tolist()
    noisy = flipped(toy, rows)
    ranked = doubtful_labels(cross_validated(noisy, TrainingIndex.of(noisy)), noisy)
    assert set(ranked.index[: len(rows)]) == set(rows)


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
    with pytest.raises(TextGraphError, match="different splits"):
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


@pytest.mark.parametrize(
    ("real", "none", "shuffled", "verdict"),
    [
        (90, 80, 80, "Yes"),
        (90, 80, 90, "Partly"),
        (80.5, 80, 80, "No: any gain"),
        (70, 80, 70, "No: the graph does harm"),
    ],
)
def test_the_graph_verdict(real, none, shuffled, verdict):
    means = {"real": real, "none": none, "shuffled": shuffled}
    runs = pd.DataFrame(
        [(name, (mean + noise) / 100) for name, mean in means.items() for noise in (-1, 0, 1)],
        columns=["value", "test"],
    )
    assert comparison.graph_verdict(runs).startswith(verdict)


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
