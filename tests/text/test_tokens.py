import string
from itertools import pairwise
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from textgraph_core.text import numbered
from textgraph_core.text.corpus import Corpus
from textgraph_core.text.spelling import normalise, pieces_of
from textgraph_core.text.tokens import USUAL, Splitter, tokenize, written_forms


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("I love this movie!", ["i", "love", "this", "movie"]),
        ("No interest, never: it ISN’T good", ["no", "interest", "never", "it", "isn't", "good"]),
        ("我爱北京天安门，不是iPhone", ["我", "爱", "北京", "天安门", "不是", "iphone"]),
        ("हिन्दी भाषा", ["हिन्दी", "भाषा"]),
        ("مرحبا بالعالم", ["مرحبا", "بالعالم"]),
        ("Straße, Ёлка, cafe\u0301", ["straße", "ёлка", "café"]),
        ("コーヒーが好き", ["コーヒー", "が", "好き"]),
        ("𠮷 東京駅、朝食を買った", ["𠮷", "東京", "駅", "朝食", "を", "買った"]),
        (
            "奈雪の茶今天在北京天安门附近开业",
            ["奈雪", "の", "茶", "今天", "在", "北京", "天安门", "附近", "开业"],
        ),
        ("ฉันชอบทำงาน", ["ฉัน", "ชอบ", "ทำงาน"]),
        ("ຂ້ອຍມັກອາຫານ", ["ຂ້ອຍ", "ມັກ", "ອາຫານ"]),
        ("ខ្ញុំចូលចិត្តអាហារ។", ["ខ្ញុំ", "ចូលចិត្ត", "អាហារ"]),
        ("မြန်မာစကား။", ["မြန်မာ", "စကား"]),
        ("영화가 좋다 ㅋㅠ", ["영화가", "좋다", "ㅋㅠ"]),
        ("ＡＢＣ１２ 👍🏽", ["abc12", "👍🏽"]),
        ("... --- ???", []),
    ],
)
def test_words_in_any_script(text, words):
    assert [token.word for token in tokenize(text)] == words


@pytest.mark.parametrize(
    "forms",
    [
        "İzmir izmir İZMİR",
        "كَتَبَ كتب كتـــب",
        "שָׁלוֹם שלום",
        "молоко\u0301 Молоко",
        "Bundes\xadtag bundestag",
    ],
)
def test_optional_signs_make_no_second_word(forms):
    assert Corpus.from_texts([forms]).words == [forms.split()[1].lower()]


def words_of(splitter, text):
    return [token.word for token in splitter.tokenize(text)]


@pytest.mark.parametrize(
    ("splitter", "text", "words"),
    [
        (USUAL, "我的银行股", "我 的 银行 股"),
        (Splitter(terms=("银行股", "银行")), "银行股大涨，银行", "银行股 大涨 银行"),
        (Splitter(terms=("a股", "c++", "new_york")), "A股 C++ in New York", "a股 c++ in new_york"),
        (
            Splitter(terms=("art", "삼성전자")),
            "party artist 삼성전자가",
            "party artist 삼성전자 가",
        ),
        (Splitter("spaces"), "银行股 大 涨 ， Hà_Nội 5G手机。", "银行股 大 涨 hà_nội 5g手机"),
        (Splitter(stop_words=("the", "的")), "The cat, 我的猫", "cat 我 猫"),
        (Splitter(dotless_i=True), "KIRMIZI kırmızı İyi", "kırmızı kırmızı iyi"),
        (Splitter("letters"), "งาน 好き İ", "ง า น 好 き i̇"),
    ],
)
def test_a_users_own_way_of_splitting(splitter, text, words):
    assert words_of(splitter, text) == words.split()
    assert list(map(splitter.normalise, splitter.written_forms(text))) == words.split()


def test_pieces_are_short_where_a_character_is_a_syllable():
    assert set(pieces_of("영화가")) == {"영", "화", "가", "<영", "영화", "화가", "가>"}
    assert set(pieces_of("ev")) == {"<e", "ev", "v>", "<ev", "ev>", "<ev>"}


@given(st.text() | st.text("ab '’t中文字。हिन्दी ก้ขらー𠮷😀\n"))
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
    edited = list(corpus.apart().as_edited())
    assert [text for text, _ in edited[3:]] == ["我Ｐython", "", "One, ; THREE "]
    written = [text[start:end] for text, spans in edited for start, end in spans]
    assert " ".join(written) == "我 爱 Ｐython One two THREE two 我 Ｐython One THREE"


@given(
    st.lists(
        st.text("atTI1'_ \n\0\x1c-") | st.text("at' ’é北の😀\u0301\xa0") | st.text(), min_size=1
    ),
    st.sampled_from([USUAL, Splitter("letters"), Splitter(dotless_i=True)]),
)
def test_much_text_is_split_like_a_little(texts, splitter):
    little = numbered.words_of(texts, splitter)
    with patch.object(numbered, "MUCH_TEXT", 0):
        much = numbered.words_of(texts, splitter)
    assert list(map(list, much)) == list(map(list, little))
