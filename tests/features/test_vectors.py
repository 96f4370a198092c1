import numpy as np
import pytest

from tests.support import needs_hub, toy_rows
from textgraph_core import TextGraphError
from textgraph_core.features import vector_sources
from textgraph_core.features.vectors import WordVectors
from textgraph_core.text.corpus import Corpus
from textgraph_core.text.vocabulary import Vocabulary

PIECES = ["[UNK]", "sea", "##side", "star"]


def choose(source, texts):
    corpus = Corpus.from_texts(texts)
    vocabulary = Vocabulary.fit(corpus, 1)
    return vector_sources.choose_vectors(source, corpus, vocabulary)


def test_pieces_give_unseen_words_a_vector_unless_one_is_unknown():
    vectors = WordVectors.pack("minilm", PIECES, np.eye(4), pieces=True)
    expected = [[0, 0.5**0.5, 0.5**0.5, 0], [0, 0, 0, 1], [0, 0, 0, 0]]
    np.testing.assert_allclose(vectors.lookup(["seaside", "star", "seaweed"]), expected, atol=1e-6)


@pytest.mark.parametrize(
    ("text", "source"),
    [
        ("The ferry left the harbour at 0630, before the storm", "minilm"),
        ("Die Fähre verließ den Hafen, bevor der Sturm aufzog", "compact"),
        ("Les pêcheurs ont quitté le port avant que la tempête éclate", "compact"),
        ("Vapur firtinadan hemen once limandan ayrildi", "compact"),
        ("我爱北京，北京天气很好", "compact"),
        ("ᏣᎳᎩ ᎦᏬᏂᎯᏍᏗ ᎣᏏᏲ", "corpus"),
    ],
)
def test_minilm_is_the_default_only_for_english(text, source):
    assert choose("auto", [text]).source == source


@needs_hub
def test_the_multilingual_table_knows_words_that_training_never_saw(tmp_path):
    choose("multilingual", ["篮球 足 排 银行 股票 abcdefghijklmnopqrstuvwxyz"]).save(tmp_path)
    vectors = WordVectors.load(tmp_path, "multilingual", pieces=True)
    football, basketball, bank, english = vectors.lookup(["足球", "篮球", "银行", "bank"])
    assert football @ basketball > football @ bank + 0.2
    assert english @ bank > english @ basketball + 0.2
    assert sum(len(entry) > 1 for entry in vectors.entries) <= 30_000


def test_an_unseen_chinese_word_gets_the_mean_of_its_characters():
    vectors = choose("corpus", ["我爱北京 ok", "南方天气很好 fine", "", "海边 no"])
    nanjing, south, capital, unknown, ok, letter = vectors.lookup(
        ["南京", "南", "京", "猫", "ok", "o"]
    )
    both = south + capital
    np.testing.assert_allclose(nanjing, both / np.linalg.norm(both), atol=0.01)
    assert ok.any()
    assert not unknown.any()
    assert not letter.any()


def test_only_chinese_words_are_taken_apart():
    parts = Corpus.from_texts(["北京 is 北京", "", "天气"]).in_parts()
    assert [parts.words[token] for token in parts.tokens] == [*"北京", "is", *"北京天气"]
    assert parts.lengths.tolist() == [5, 0, 2]


def test_corpus_vectors_bring_words_of_one_topic_together():
    vectors = choose("corpus", [text for text, _ in toy_rows()])
    barn, wheat, comet = vectors.lookup(["barn", "wheat", "comet"])
    assert barn @ wheat > barn @ comet


@pytest.mark.parametrize("header", ["", "3 2\n"])
def test_glove_and_word2vec_files(tmp_path, header):
    path = tmp_path / "vectors.txt"
    path.write_text(f"{header}Sea 3 4\nstar 0 -2 \nspare 1 0\n")
    vectors = choose(str(path), ["sea star reef"])
    expected = [[0.6, 0.8], [0, -1], [1, 0], [0, 0]]
    np.testing.assert_allclose(
        vectors.lookup(["sea", "star", "spare", "reef"]), expected, atol=0.01
    )


@pytest.mark.parametrize(
    ("content", "message"),
    [("sea 1 2\nstar 1 x\n", "Line 2"), ("sea 1 2\nstar 1\n", "Line 2"), ("owl 1 2\n", "none of")],
)
def test_a_bad_vector_file_is_refused(tmp_path, content, message):
    (tmp_path / "v.txt").write_text(content)
    with pytest.raises(TextGraphError, match=message):
        choose(str(tmp_path / "v.txt"), ["sea star"])


def test_a_real_glove_file(shared_data):
    path = shared_data / "files/glove_6b_50d_subset/glove.6B.50d-relativized.txt"
    good, great, table = choose(str(path), ["good great table"]).lookup(["good", "great", "table"])
    assert good @ great > good @ table


def test_english_gets_the_shipped_table_and_its_run_keeps_a_copy(workspace, trained):
    run = trained("texting")
    workspace.add_run(run)
    king, queen, tractor = workspace.run(run.info.id).predictor.vectors.lookup(
        ["king", "queen", "tractor"]
    )
    assert run.info.vectors == "minilm, covering 100% of words"
    assert king @ queen > king @ tractor + 0.3
    assert (workspace.find("run", run.info.id) / "member-00/vectors.safetensors").exists()


@pytest.mark.parametrize(
    "words", ["足球 篮球 银行", "футбол баскетбол банк", "축구 농구 은행", "ฟุตบอล กีฬา ธนาคาร"]
)
def test_the_compact_table_knows_meanings_with_no_network(words):
    football, sport, bank = choose("auto", [words]).lookup(words.split())
    assert football @ sport > football @ bank + 0.1
