import numpy as np
import pytest
from scipy.stats import entropy

from tests.support import FILLER, dataset_of, toy_rows
from textgraph_core import Request, train
from textgraph_core.builders.graph import word_nodes
from textgraph_core.data.dataset import Dataset
from textgraph_core.features.word_weights import WordWeights
from textgraph_core.models import MODELS
from textgraph_core.runs.run import Run
from textgraph_core.text.corpus import Corpus
from textgraph_core.text.vocabulary import Vocabulary

TEXTS = ["sure even", "sure even", "sure odd", "even odd", "even odd rare", "odd lone", ""]
TARGETS = np.array([0, 0, 0, 1, 1, 2, 3])


def fitted(texts):
    corpus = Corpus.from_texts(texts)
    vocabulary = Vocabulary.fit(corpus, 1)
    weights = WordWeights(len(vocabulary), emphasis=True)
    weights.fit(vocabulary.encode(corpus), TARGETS)
    return vocabulary, weights


def test_in_long_texts_a_word_weighs_by_how_far_it_moves_the_labels_odds():
    vocabulary, weights = fitted([f"{text} " * 40 for text in TEXTS])
    counts = np.zeros((len(vocabulary), 4))
    for text, label in zip(TEXTS, TARGETS, strict=True):
        counts[vocabulary.lookup(text.split()), label] += 1
    prior = counts.sum(axis=0) / counts.sum()
    divergence = entropy(counts + 3 * prior, prior, axis=1)
    divergence[0] = divergence[vocabulary.lookup(["rare", "lone"])].mean()
    expected = (divergence + 0.02 * divergence.mean()) ** 0.25
    np.testing.assert_allclose(weights.telling, expected, rtol=1e-5)

    # With the same IDF and count, and in the same places, the telling word gets the larger share.
    documents = vocabulary.encode(Corpus.from_texts(["sure rare", "even rare"]))
    documents.idf[:] = 1
    sure, _, even, _ = weights.of(documents, word_nodes(documents))
    assert sure > even


def test_in_short_texts_the_labels_change_no_weight():
    assert (fitted(TEXTS)[1].telling == 1).all()


def test_words_that_tell_nothing_keep_a_weight():
    weights = fitted(["the same words " * 20] * len(TARGETS))[1].telling.numpy()
    assert weights.min() > 0
    assert weights.max() == pytest.approx(weights.min(), rel=1e-3)


@pytest.mark.parametrize("model", [name for name in MODELS if name != "ensemble"])
def test_the_weights_come_from_training_labels_alone_and_are_saved(model, tmp_path):
    dataset = dataset_of([(f"{text} {FILLER * 3}", label) for text, label in toy_rows()])
    frame = dataset.frame
    relabelled = frame.assign(label=frame.label.where(frame.split == "train", "sea"))
    request = Request(model=model, settings={"epochs": 2}, device="cpu")
    run, other = train(dataset, request), train(Dataset.create("other", relabelled), request)
    telling = run.predictor.model.word_weights.telling
    barn, the = telling[run.predictor.vocabulary.lookup(["barn", "the"])]
    assert barn > 2 * the
    np.testing.assert_array_equal(telling, other.predictor.model.word_weights.telling)

    run.save(tmp_path / "run")
    texts = frame.text.tolist()
    np.testing.assert_array_equal(
        Run.load(tmp_path / "run").predictor.probabilities(texts),
        run.predictor.probabilities(texts),
    )
