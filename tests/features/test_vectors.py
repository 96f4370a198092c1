import json
import socket
import subprocess
import sys

import numpy as np
import pytest

from tests.support import ROOT, USER_ENVIRONMENT, csv_text, toy_rows
from textgraph_core import TextGraphError
from textgraph_core.features import vector_sources
from textgraph_core.features.vectors import WordVectors
from textgraph_core.text.corpus import Corpus
from textgraph_core.text.vocabulary import Vocabulary

PIECES = ["[UNK]", "sea", "##side", "star"]


def choose(source, texts):
    corpus, notes = Corpus.from_texts(texts), []
    vocabulary = Vocabulary.fit(corpus, 1)
    return vector_sources.choose_vectors(source, corpus, vocabulary, notes.append), notes


def test_pieces_give_unseen_words_a_vector_unless_one_is_unknown():
    vectors = WordVectors.pack("minilm", PIECES, np.eye(4), pieces=True)
    expected = [[0, 0.5**0.5, 0.5**0.5, 0], [0, 0, 0, 1], [0, 0, 0, 0]]
    np.testing.assert_allclose(vectors.lookup(["seaside", "star", "seaweed"]), expected, atol=1e-6)


def test_minilm_is_the_default_only_where_it_covers_the_words(monkeypatch):
    table = WordVectors.pack("minilm", PIECES, np.eye(4), pieces=True)
    monkeypatch.setattr(vector_sources, "minilm_vectors", lambda: table)
    assert choose("auto", ["sea star seaside"])[0].source == "minilm"
    assert choose("auto", ["sea star reef"])[0].source == "corpus"


def test_chinese_gets_corpus_vectors_without_asking_the_hub():
    vectors, notes = choose("auto", ["我爱北京", "北京天气很好"])
    assert (vectors.source, notes) == ("corpus", [])


def test_an_unseen_chinese_word_gets_the_mean_of_its_characters():
    vectors, _ = choose("corpus", ["我爱北京 ok", "南方天气很好 fine", "", "海边 no"])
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


def test_without_the_hub_it_says_so_and_learns_from_the_corpus():
    vectors, notes = choose("auto", [text for text, _ in toy_rows()])
    barn, wheat, comet = vectors.lookup(["barn", "wheat", "comet"])
    assert vectors.source == "corpus"
    assert "cannot be reached" in notes[0]
    assert barn @ wheat > barn @ comet
    with pytest.raises(TextGraphError, match="cannot be reached"):
        choose("minilm", ["sea"])


@pytest.mark.parametrize("header", ["", "3 2\n"])
def test_glove_and_word2vec_files(tmp_path, header):
    path = tmp_path / "vectors.txt"
    path.write_text(f"{header}Sea 3 4\nstar 0 -2 \nspare 1 0\n")
    vectors, _ = choose(str(path), ["sea star reef"])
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
    good, great, table = choose(str(path), ["good great table"])[0].lookup(
        ["good", "great", "table"]
    )
    assert good @ great > good @ table


def train_in_a_process(tmp_path, **environment):
    (tmp_path / "toy.csv").write_text(csv_text(toy_rows()))
    command = [
        sys.executable,
        "-m",
        "textgraph_core.cli",
        "train",
        tmp_path / "toy.csv",
        "--epochs",
        "2",
        "--json",
    ]
    environment = USER_ENVIRONMENT | {"TEXTGRAPH_HOME": str(tmp_path), **environment}
    return json.loads(
        subprocess.run(command, env=environment, cwd=ROOT, capture_output=True, check=True).stdout
    )


def test_a_hub_that_refuses_connections(tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"http://127.0.0.1:{closed.getsockname()[1]}"
        result = train_in_a_process(tmp_path, HF_ENDPOINT=address, HF_HOME=str(tmp_path / "cache"))
    assert result["vectors"].startswith("corpus")
    assert "cannot be reached" in result["notes"][0]


def test_the_real_minilm_table(tmp_path, workspace):
    result = train_in_a_process(tmp_path)
    if any("cannot be reached" in note for note in result["notes"]):
        pytest.skip("the model hub cannot be reached")
    vectors = workspace.open_run(result["folder"]).predictor.vectors  # here the hub is switched off
    king, queen, tractor = vectors.lookup(["king", "queen", "tractor"])
    assert result["vectors"] == "minilm, covering 100% of words"
    assert king @ queen > king @ tractor + 0.3
