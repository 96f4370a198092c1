from itertools import combinations, permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from textgraph_core.builders import knn
from textgraph_core.builders.document import build_graph
from textgraph_core.builders.settings import GraphSettings
from textgraph_core.runs.migrations import upgraded_settings
from textgraph_core.text.corpus import Corpus
from textgraph_core.text.statistics import unit_rows
from textgraph_core.text.vocabulary import Vocabulary

WORDS = list("abcdefghij")
VECTORS = dict(zip(WORDS, unit_rows(np.random.default_rng(0).normal(size=(10, 4))), strict=True))
texts = st.lists(st.sampled_from(WORDS), max_size=25).map(" ".join)
graph_settings = st.fixed_dictionaries(
    {
        "graph": st.sampled_from(["window", "knn"]),
        "window": st.integers(2, 6),
        "k": st.integers(0, 5),
        "similarity": st.sampled_from(["meaning", "context"]),
        "directed": st.booleans(),
        "hubs": st.integers(0, 4),
        "edges": st.sampled_from(["real", "shuffled"]),
    }
)


def edges_of(documents, by_position=False, cut=(), number=0, **settings):
    """{(word, word): (weight, level)} for document `number`."""
    corpus = Corpus.from_texts(documents)
    vectors = np.array(
        [VECTORS.get(word, np.zeros(4)) for word in corpus.words], np.float32
    ).reshape(-1, 4)
    encoded = Vocabulary.fit(Corpus.from_texts(["a b c", "a b", "a"]), 1).encode(corpus, vectors)
    settings = GraphSettings(nodes="positions" if by_position else "words", **settings)
    graph = build_graph(encoded, settings, cut)
    nodes, edges = graph.nodes, graph.edges
    assert (nodes.document[edges.source] == nodes.document[edges.target]).all()
    names = (
        nodes.position - corpus.offsets[nodes.document]
        if by_position
        else [corpus.words[w] for w in nodes.word]
    )
    ordered = tuple if graph.directed else lambda pair: tuple(sorted(pair))
    listed = [
        (ordered((names[a], names[b])), (round(float(weight), 4), level))
        for a, b, weight, level, _ in zip(*vars(edges).values(), strict=True)
        if nodes.document[a] == number
    ]
    assert len(listed) == len(dict(listed)), "each pair once"
    return dict(listed)


def test_the_worked_example_has_five_edges():
    expected = {
        ("i", "love"),
        ("i", "this"),
        ("love", "this"),
        ("love", "movie"),
        ("movie", "this"),
    }
    assert set(edges_of(["I love this movie"], window=3)) == expected


@given(texts, st.integers(2, 8))
def test_window_edges_match_their_definition(text, window):
    words = text.split()
    near = [(i, j) for i, j in combinations(range(len(words)), 2) if j - i < window]
    assert set(edges_of([text], by_position=True, window=window)) == set(near)
    by_word = {tuple(sorted((words[i], words[j]))) for i, j in near if words[i] != words[j]}
    assert set(edges_of([text], window=window)) == by_word
    in_order = {(words[i], words[j]) for i, j in near if words[i] != words[j]}
    assert set(edges_of([text], window=window, directed=True)) == in_order


@given(texts, st.integers(1, 12))
def test_knn_edges_match_their_definition(text, k):
    words = set(text.split())
    expected = {
        tuple(sorted((word, other)))
        for word in words
        for other in sorted(words - {word}, key=lambda other: -VECTORS[word] @ VECTORS[other])[:k]
    }
    found = edges_of([text], graph="knn", k=k)
    assert set(found) == expected
    assert all(
        weight == pytest.approx(max(VECTORS[a] @ VECTORS[b], 0), abs=1e-3)
        for (a, b), (weight, _) in found.items()
    )


@given(texts, graph_settings, st.integers(2, 7))
def test_filtering_a_wide_graph_by_level_gives_the_narrow_one(text, settings, reach):
    wide = edges_of([text], **settings | {"window": 8, "k": 8})
    narrow = edges_of([text], **settings | {"window": reach, "k": reach})
    assert {pair: edge for pair, edge in wide.items() if edge[1] <= reach} == narrow


@given(st.lists(texts, min_size=2, max_size=4), graph_settings)
def test_a_graph_does_not_depend_on_the_other_documents(documents, settings):
    assert edges_of(documents, number=1, **settings) == edges_of(documents[1:2], **settings)


@pytest.mark.parametrize("similarity", ["meaning", "context"])
def test_one_sentence_gives_unequal_weights(similarity):
    weights = {
        weight
        for weight, _ in edges_of(["a b c d e f g h"], graph="knn", similarity=similarity).values()
    }
    assert len(weights) > 3


def test_ties_go_to_the_earlier_word():
    assert set(edges_of(["w x y z"], graph="knn", k=1)) == {("w", "x"), ("w", "y"), ("w", "z")}


def test_blocks_do_not_change_the_knn_graph(monkeypatch):
    whole = edges_of([" ".join(WORDS)], graph="knn")
    monkeypatch.setattr(knn, "BLOCK_WORDS", 3)
    assert edges_of([" ".join(WORDS)], graph="knn") == whole


def test_a_directed_knn_or_hub_edge_points_at_the_word_that_comes_later():
    edges = edges_of(["j c a i b"], graph="knn", k=1, hubs=3, directed=True)
    assert len(edges) > 3
    assert all("jcaib".index(a) < "jcaib".index(b) for a, b in edges)


def test_automatic_k():
    assert [knn.automatic_k(words) for words in (2, 15, 16, 48, 49, 900)] == [3, 3, 4, 6, 7, 7]


def test_hubs_link_the_top_tfidf_words_however_far_apart():
    text = ["j j a b c a b i i"]
    assert set(edges_of(text, window=2, hubs=2)) - set(edges_of(text, window=2)) == {("i", "j")}


def test_the_controls_and_a_cut_edge():
    text = [" ".join(WORDS)]
    real, shuffled = edges_of(text), edges_of(text, edges="shuffled")
    assert len(shuffled) == len(real)
    assert set(shuffled) != set(real)
    assert edges_of(text, edges="none") == {}
    assert set(real) - set(edges_of(text, cut=[("c", "a")])) == {("a", "c")}


def test_a_shuffle_does_not_give_a_words_place_away():
    def is_at_an_end(text):
        return sum("a" in pair for pair in edges_of([text], window=2, edges="shuffled")) == 1

    texts = [" ".join(["a", *rest]) for rest in permutations("bcdef")]
    assert 0.2 < np.mean([is_at_an_end(text) for text in texts]) < 0.47  # by chance, 2 in 6


def test_a_stored_run_keeps_the_shuffle_that_it_was_trained_on():
    anew = upgraded_settings("texting", {"edges": "shuffled"})["shuffle_anew"]
    shuffled = edges_of(["a b c d e"], window=2, edges="shuffled", shuffle_anew=anew)
    assert sorted(shuffled) == [("a", "d"), ("a", "e"), ("b", "c"), ("c", "e")]
