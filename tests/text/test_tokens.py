import string
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from textgraph_core.text.corpus import Corpus
from textgraph_core.text.tokens import normalise, tokenize, written_forms


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("I love this movie!", ["i", "love", "this", "movie"]),
        ("No interest, never: it ISN’T good", ["no", "interest", "never", "it", "isn't", "good"]),
        ("我爱北京天安门，不是iPhone", ["我", "爱", "北京", "天安门", "不是", "iphone"]),
        ("हिन्दी भाषा", ["हिन्दी", "भाषा"]),
        ("مرحبا بالعالم", ["مرحبا", "بالعالم"]),
        ("Straße, Ёлка, cafe\u0301", ["straße", "ёлка", "café"]),
        ("コーヒーが好き", ["コーヒー", "が", "好", "き"]),
        ("ＡＢＣ１２ 👍🏽", ["abc12", "👍🏽"]),
        ("... --- ???", []),
    ],
)
def test_words_in_any_script(text, words):
    assert [token.word for token in tokenize(text)] == words


@given(st.text() | st.text("ab '’t中文字。हिन्दी ก้ข😀\n"))
def test_spans_are_ordered_and_point_at_their_words(text):
    tokens = tokenize(text)
    assert all(normalise(text[start:end]) == word and start < end for word, start, end in tokens)
    assert all(one.end <= other.start for one, other in pairwise(tokens))


@given(st.text(string.printable) | st.text("nt'T _1") | st.text())
def test_the_fast_path_finds_the_same_words(text):
    assert list(map(normalise, written_forms(text))) == [token.word for token in tokenize(text)]


def texts_of(corpus):
    return [
        " ".join(corpus.words[i] for i in corpus.tokens[a:b]) for a, b in pairwise(corpus.offsets)
    ]


def test_a_corpus_can_be_cut_and_edited_without_losing_documents():
    corpus = Corpus.from_texts(["A b a", "", "c b", "d"])
    assert texts_of(corpus.take(np.array([2, 1, 0]))) == ["c b", "", "a b a"]
    assert texts_of(corpus.without({"b", "d"})) == ["a a", "", "c", ""]
    assert [text for part in corpus.chunks(2) for text in texts_of(part)] == texts_of(corpus)
    assert corpus.document_frequency().tolist() == [1, 2, 1, 1]


def test_documents_keep_their_text_and_spans_whatever_is_taken_from_them():
    texts = ["One, two; THREE two", "", "我爱 Ｐython"]
    corpus = Corpus.from_texts(texts).take(np.array([2, 1, 0])).variants([[], ["two", "爱"]])
    assert corpus.texts == texts[::-1] * 2
    spans = zip(corpus.token_document, corpus.spans(), strict=True)
    written = [corpus.texts[document][start:end] for document, (start, end) in spans]
    assert " ".join(written) == "我 爱 Ｐython One two THREE two 我 Ｐython One THREE"
