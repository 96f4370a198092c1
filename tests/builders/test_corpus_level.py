from collections import Counter

import numpy as np
import pytest
from scipy import sparse

from textgraph_core.builders import label_word
from textgraph_core.builders.corpus_graph import word_word_edges
from textgraph_core.text.corpus import Corpus
from textgraph_core.text.vocabulary import Vocabulary

# Three labelled documents and one unlabelled, over words 0 to 3. Word 3 is never labelled.
OCCURS = np.array([[1, 1, 0, 0], [1, 0, 0, 0], [1, 0, 1, 0], [0, 0, 1, 1]], dtype=np.float32)


def distribution(smoothing=0.0):
    counts = label_word.label_totals(sparse.csr_array(OCCURS[:3]), np.array([0, 0, 1]), 2)
    return label_word.label_distribution(counts, smoothing)


def test_p_is_the_share_of_a_words_documents_with_each_label():
    np.testing.assert_allclose(distribution(), [[2 / 3, 1 / 3], [1, 0], [0, 1], [0, 0]], atol=1e-6)
    np.testing.assert_allclose(distribution(smoothing=1)[1], [1.6 / 2, 0.4 / 2], atol=1e-6)


def test_the_blocks_of_a():
    q = label_word.edge_factor(distribution())
    adjacency = q @ q.T
    assert adjacency[0, 1] == pytest.approx(2 / 5**0.5)  # a cosine
    np.testing.assert_allclose(adjacency[:4, 4:], q[:4])
    np.testing.assert_allclose(adjacency[4:, 4:], np.eye(2))


def test_an_unknown_word_takes_the_labels_of_the_words_beside_it():
    estimated = label_word.with_unknown_words(distribution(), sparse.csr_array(OCCURS))
    np.testing.assert_allclose(estimated, [*distribution()[:3], [0, 1]], atol=1e-6)


def test_word_word_edges_are_positive_pmi_within_documents():
    texts = ["a b a c", "c d", "b b d a"]
    corpus = Corpus.from_texts(texts)
    vocabulary = Vocabulary.fit(corpus, 1)
    pairs = Counter(
        (a, b)
        for words in map(str.split, texts)
        for i, a in enumerate(words)
        for j, b in enumerate(words)
        if i != j
    )
    single = {word: sum(n for (a, _), n in pairs.items() if a == word) for word in "abcd"}
    expected = np.zeros((5, 5))
    for (a, b), n in pairs.items():
        if a != b:
            expected[tuple(vocabulary.lookup([a, b]))] = max(
                0, np.log(n * pairs.total() / single[a] / single[b])
            )
    np.testing.assert_allclose(
        word_word_edges(vocabulary.encode(corpus), 5).toarray(), expected, atol=1e-6
    )
