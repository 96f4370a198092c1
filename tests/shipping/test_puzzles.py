"""The puzzles show what they claim to, and the first screen's model turns on one edge."""

from collections import Counter

import pytest

from tests import typed_reviews
from tests.support import slow_but
from textgraph_core import Request, explain, train
from textgraph_core.analysis.edge_worth import CUT_ALL, turning_edge
from textgraph_core.analysis.leanings import leanings
from textgraph_core.data.samples import SAMPLES
from textgraph_core.runs.reproduce import request_of
from textgraph_core.shipping.findings import findings
from textgraph_core.text.tokens import tokenize

PUZZLES = [name for name, sample in SAMPLES.items() if sample.task]
SOLVED, CHANCE = (0.95, 1), (0.4, 0.6)


@pytest.mark.parametrize("name", PUZZLES)
def test_every_text_has_one_twin_in_its_own_split(workspace, name):
    frame = workspace.dataset(name).frame
    bags = frame.text.map(lambda text: " ".join(sorted(token.word for token in tokenize(text))))
    twins = frame.groupby(bags).agg({"text": "size", "label": "nunique", "split": "nunique"})
    assert twins.drop_duplicates().to_numpy().tolist() == [[2, 2, 1]]
    assert len(set(" ".join(bags).split())) > 40


@pytest.mark.parametrize(
    ("name", "settings", "bounds"),
    [
        ("puzzle-negation", {}, SOLVED),
        ("puzzle-negation", {"edges": "none"}, CHANCE),
        ("puzzle-distance", {"window": 5}, SOLVED),
        ("puzzle-order", {}, (0.4, 0.65)),
        ("puzzle-order", {"directed": True}, SOLVED),
    ],
)
@pytest.mark.slow
def test_the_default_texting(workspace, name, settings, bounds):
    run = train(workspace.dataset(name), Request(model="texting", settings=settings, device="cpu"))
    assert bounds[0] <= run.info.test.accuracy <= bounds[1]


@pytest.mark.parametrize("language", slow_but({""}, ["", "-zh"]))
@pytest.mark.parametrize(
    ("name", "changes", "bounds"),
    [
        ("puzzle-negation", {"edges": "none"}, CHANCE),
        ("puzzle-distance", {"window": 2}, CHANCE),
        ("puzzle-distance", {"window": 20}, CHANCE),
        ("puzzle-distance", {"window": 3}, SOLVED),
        ("puzzle-distance", {"window": 2, "steps": 4}, SOLVED),
        ("puzzle-distance", {"edges": "shuffled"}, CHANCE),
        ("puzzle-order", {"directed": False}, (0.4, 0.65)),
    ],
)
def test_what_a_student_finds_from_the_shipped_run(workspace, language, name, changes, bounds):
    shipped = workspace.run(f"{name}{language}-texting")
    assert shipped.info.test.accuracy >= SOLVED[0]
    request = request_of(shipped)
    request.settings |= changes
    run = train(workspace.dataset(name + language), request)
    assert bounds[0] <= run.info.validation.accuracy <= bounds[1]


@pytest.mark.parametrize("name", ["puzzle-distance", "puzzle-distance-zh"])
def test_bigrams_do_not_span_the_distance(workspace, name):
    info = workspace.run(f"{name}-tfidf").info
    assert max(one.validation_accuracy for one in info.candidates if "bigrams" in one.name) <= 0.6
    assert info.test.accuracy <= 0.6


@pytest.mark.parametrize("model", ["texting", "gcn"])
@pytest.mark.parametrize(
    ("sample", "edge", "said", "otherwise"),
    [
        ("sample-reviews", ("good", "not"), "negative", "positive"),
        ("sample-reviews-zh", ("不", "精彩"), "差评", "好评"),
    ],
)
def test_the_opening_review_turns_on_one_edge(workspace, model, sample, edge, said, otherwise):
    predictor, text = workspace.run(f"{sample}-{model}").predictor, SAMPLES[sample].sentence
    found = explain(predictor, text)
    assert (found.label, turning_edge(predictor, text, found)) == (said, (edge, otherwise))
    assert explain(predictor, text, CUT_ALL).label == otherwise
    leaning = leanings(predictor, text)
    assert [leaning.after(n)[leaning.words[-1]][0] for n in (0, -1)] == [otherwise, said]


@pytest.mark.parametrize(
    ("sample", "reviews"),
    [("sample-reviews", typed_reviews.ENGLISH), ("sample-reviews-zh", typed_reviews.CHINESE)],
)
def test_the_first_model_copes_with_typed_reviews(workspace, sample, reviews):
    texts, labels = zip(*typed_reviews.labelled(reviews), strict=True)
    said = workspace.run(f"{sample}-texting").predictor.predict(texts)
    assert said[0] == labels[0]
    assert Counter(map(str.__eq__, said, labels))[True] >= 0.9 * len(texts)


def test_the_measured_figures_bear_out_what_the_lessons_say_of_them():
    edges, windows = findings().edges, findings().windows
    gain = {name: one["real"] - one["none"] for name, one in edges.items()}
    news = edges["sample-news"]
    assert gain["trec"] > 3
    assert abs(gain["r8"]) < 0.5
    assert news["no vectors"] < news["tfidf"] < min(news["real"], news["none"])
    assert max(windows[2], windows[20]) <= 60 < 95 <= windows[5]
