"""The picture of a model with no graph of its own shows what that model reads."""

import numpy as np
import pytest
import torch

from tests.support import dataset_of, needs_parser
from textgraph_core import Request, TextGraphError, train
from textgraph_core.analysis.model_view import word_graph
from textgraph_core.builders.corpus_graph import dependency_pmi
from textgraph_core.models import MODELS, model_groups
from textgraph_core.text import parses
from textgraph_core.text.corpus import Corpus
from textgraph_core.text.vocabulary import Vocabulary

TEXT = "barn wheat comet tide sail"


def arrows(run, text=TEXT):
    graph = word_graph(run.predictor.lead, text)
    assert graph.directed
    return {f"{a}>{b}" for a, b, _ in graph.edge_list()}


def test_a_cnn_and_an_lstm(trained):
    chain = {"barn>wheat", "wheat>comet", "comet>tide", "tide>sail"}
    assert arrows(trained("lstm", bidirectional=False)) == chain
    assert arrows(trained("lstm")) == chain | {">".join(one.split(">")[::-1]) for one in chain}
    assert arrows(trained("cnn", filter_width=1)) == set()
    assert len(arrows(trained("cnn"), f"{TEXT} gull")) == 5 + 4 + 3 + 2


def test_fasttext_has_only_the_bigrams_that_it_knows():
    rows = [(f"{text} w{n}", text) for text in ("not good", "very bad") for n in range(12)]
    run = train(
        dataset_of(rows), Request(model="fasttext", settings={"epochs": 1}, calibrate=False)
    )
    assert arrows(run, "not good not bad very bad") == {"not>good", "very>bad"}


def test_the_transformers_arrows_are_its_strongest_attention(trained):
    classifier = trained("transformer").predictor
    model, documents = classifier.model, classifier.encode([TEXT])
    h = model.start(model.batch(documents)).detach()
    q, k, _ = model.attentions[0].project(torch.layer_norm(h, h.shape[1:])).chunk(3, dim=1)
    heads = zip(q.chunk(4, dim=1), k.chunk(4, dim=1), strict=True)
    shares = sum((a @ b.T / a.shape[1] ** 0.5).softmax(dim=1) for a, b in heads).detach() / 4
    words, top = TEXT.split(), shares.fill_diagonal_(0).topk(2)
    expected = {
        (words[heard], words[listener]): float(share)
        for listener in range(5)
        for share, heard in zip(top.values[listener], top.indices[listener], strict=True)
    }
    drawn = {(a, b): weight for a, b, weight in word_graph(classifier, TEXT).edge_list()}
    assert drawn == pytest.approx(expected, abs=1e-5)
    assert arrows(trained("transformer"), "barn") == arrows(trained("transformer"), "") == set()


@needs_parser
def test_tensorgcns_third_graph_links_heads_and_their_dependents():
    corpus = Corpus.from_texts(["The old dog barked", "A cat slept"])
    vocabulary = Vocabulary.fit(corpus, 1)
    edges = dependency_pmi(vocabulary.encode(corpus), len(vocabulary)).toarray()
    words = np.array(vocabulary.words)
    assert set(words[edges[vocabulary.words.index("dog")] > 0]) == {"the", "old", "barked"}


def test_tensorgcn_says_when_it_goes_without_parses(toy, monkeypatch):
    def missing(parser):
        raise TextGraphError("No parser.")

    monkeypatch.setattr(parses, "parser_version", missing)
    request = Request(model="tensorgcn", settings={"epochs": 2}, calibrate=False)
    assert "The third graph has no word–word edges. No parser." in train(toy, request).info.notes
    korean = dataset_of(
        [(f"오늘 {word} 좋다 {n}", word) for word in ("영화", "김치") for n in range(9)]
    )
    assert any("for English and Chinese" in note for note in train(korean, request).info.notes)


def test_pickers_lead_with_the_main_models_and_group_the_rest():
    groups = model_groups()
    assert list(groups)[1:4] == [
        "A graph for each document",
        "One graph for the corpus",
        "No graph",
    ]
    assert next(iter(groups.values())) == ["textlevel", "texting", "pdgcn"]
    assert groups["No graph"] == ["cnn", "lstm", "fasttext", "transformer", "tfidf"]
    assert sorted(name for names in groups.values() for name in names) == sorted(MODELS)
