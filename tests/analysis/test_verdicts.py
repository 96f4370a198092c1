from collections import Counter

import numpy as np
import pytest
from scipy import stats

from textgraph_core.analysis.paired import paired_gain
from textgraph_core.analysis.sweep_conclusions import best_value, graph_test
from textgraph_core.runs.records import new_id
from textgraph_core.runs.run import Run


def answers(documents, wrong, seeds=3):
    """Every seed is wrong on the first `wrong` documents."""
    return np.tile(np.arange(documents) >= wrong, (seeds, 1))


@pytest.mark.parametrize(
    ("documents", "wrong", "other_wrong", "verdict"),
    [
        (126, 24, 25, "cannot-tell"),  # one more right document, on each seed
        (44, 1, 2, "cannot-tell"),  # 2.3 points
        (24, 0, 0, "cannot-tell"),  # they always agree, but on few documents
        (2000, 40, 41, "no-effect"),
        (126, 5, 60, "helps"),
        (126, 60, 5, "harms"),
    ],
)
def test_the_four_verdicts(documents, wrong, other_wrong, verdict):
    gain = paired_gain(answers(documents, wrong), answers(documents, other_wrong))
    assert gain.verdict == verdict
    assert gain.low < gain.mean == pytest.approx((other_wrong - wrong) / documents)


def test_one_lucky_seed_or_a_single_one_proves_nothing():
    lucky = np.vstack([answers(2000, wrong, seeds=1) for wrong in (100, 400, 400)])
    assert paired_gain(lucky, answers(2000, 400)).verdict == "cannot-tell"
    assert paired_gain(lucky[:1], answers(2000, 400, seeds=1)).verdict == "cannot-tell"


def test_with_like_seeds_it_is_the_paired_t_interval():
    gain = paired_gain(answers(500, 50), answers(500, 80))
    expected = stats.ttest_1samp([1] * 31 + [-1] + [0] * 470, 0).confidence_interval()
    assert (gain.low, gain.high) == pytest.approx(expected)


def simulated(documents, effect, by_seed, by_setting):
    """Documents differ in difficulty, and suit one setting or the other by chance."""
    rng, verdicts = np.random.default_rng(0), Counter()
    for _ in range(1000):
        ease = rng.normal(1, 1, documents)
        right = [
            ease
            + lift
            + rng.normal(0, by_setting, documents)
            + rng.normal(0, by_seed, (3, 1))
            + rng.normal(0, 0.3, (3, documents))
            > 0
            for lift in (effect, 0)
        ]
        verdicts[paired_gain(*right).verdict] += 1 / 1000
    return verdicts


@pytest.mark.parametrize("documents", [24, 126, 2000])
@pytest.mark.parametrize(("by_seed", "by_setting"), [(0, 0), (0, 0.5), (0.15, 0.2), (0.4, 0)])
def test_no_true_effect_gives_helps_once_in_twenty_or_less(documents, by_seed, by_setting):
    verdicts = simulated(documents, 0, by_seed, by_setting)
    assert max(verdicts["helps"], verdicts["harms"]) <= 0.05


def test_a_true_effect_of_seven_points_is_found():
    verdicts = simulated(2000, 0.3, 0.03, 0.3)
    assert verdicts["helps"] > 0.9
    assert not verdicts["no-effect"]


@pytest.fixture
def stored(workspace, toy, trained):
    """Two stored runs that are wrong on the first `wrong` documents of each held-out split."""

    def runs_with(wrong):
        base = trained("tfidf")
        table = base.probabilities * 0
        for split in ("validation", "test"):
            for place, row in enumerate(toy.rows(split)):
                table.loc[row] = np.float32(
                    (table.columns == toy.frame.label[row]) != (place < wrong)
                )
        ids = [new_id("tfidf") for _ in range(2)]
        for run_id in ids:
            workspace.add_run(
                Run(base.info.model_copy(update={"id": run_id}), base.predictor, table)
            )
        return ids

    return runs_with


def test_the_graph_test_names_its_model_and_dataset(stored, workspace, toy):
    runs = {"real": stored(0), "none": stored(12), "shuffled": stored(0)}
    tested = graph_test(runs, workspace, toy, "PDGCN")
    assert (tested.verdict, tested.headline) == ("helps", "Yes: the graph helps PDGCN on toy.")
    assert "against no edges, +50.0 points" in tested.evidence
    assert "not clearly better than shuffled" in tested.evidence


@pytest.mark.parametrize(
    ("wrong", "said"),
    [
        ((1, 1, 1), "all values of window tie, at 88.9% on 9 validation documents."),
        (
            (1, 0, 9),
            "window 3 scores highest, at 100.0% on 9 validation documents. "
            "The lead over 2 could be noise.",
        ),
        (
            (0, 0, 9),
            "window 2 and 3 tie at the top, at 100.0% on 9 validation documents. "
            "The lead is more than noise.",
        ),
    ],
)
def test_a_sweep_claims_only_the_lead_that_it_has(stored, workspace, toy, wrong, said):
    runs = dict(zip((2, 3, 5), map(stored, wrong), strict=True))
    assert best_value(runs, workspace, toy, "TextING", "window") == f"TextING on toy: {said}"
