"""Pieces, word lists and stored ways of splitting, through whole trainings."""

import shutil

import numpy as np
import pytest

from tests.support import ROOT, dataset_of
from textgraph_core import Request, TextGraphError, explain, load_dataset, train
from textgraph_core.analysis.label_graph import LabelGraph
from textgraph_core.features.word_lists import splitter_for
from textgraph_core.models import MODELS
from textgraph_core.runs.run import Run

STEMS = {"film": ["영화", "배우", "감독"], "food": ["김치", "국수", "식당"]}


@pytest.fixture(scope="module")
def korean():
    """The test texts have particles, and so words, that training never sees."""
    endings = {"train": ["가", "를", "도", "의"], "validation": ["와"], "test": ["는", "에서"]}
    rows = [
        (f"{when} {stem}{ending} 좋다", label, split)
        for split, particles in endings.items()
        for ending in particles
        for when in ("오늘", "어제")
        for label, stems in STEMS.items()
        for stem in stems
    ]
    return dataset_of(rows, ("text", "label", "split"))


def fitted(dataset, model, **settings):
    return train(dataset, Request(model=model, settings=settings, calibrate=False, device="cpu"))


@pytest.mark.parametrize("model", [model for model in MODELS if model != "ensemble"])
def test_an_unseen_word_is_known_by_its_pieces(korean, model):
    run = fitted(korean, model)
    assert run.info.test.accuracy == 1
    assert next(iter(explain(run.predictor, "오늘 김치는 좋다").words)) == "김치는"
    assert run.predictor.unreadable(["김치는", "zzz", ""]).tolist() == [0, 1, 1]


def test_without_pieces_it_is_blank_and_english_takes_none(korean, trained):
    assert fitted(korean, "pdgcn", pieces="off").info.test.accuracy == 0.5
    assert not trained("pdgcn").predictor.vocabulary.pieces


def test_pdgcns_scores_are_still_an_exact_sum_of_words_and_of_their_pieces(korean):
    classifier, text = fitted(korean, "pdgcn").predictor, "오늘 영화가 김치는 김치는 zzz"
    graph, logits = LabelGraph.of(classifier), classifier.logits([text])[0].numpy()
    found = explain(classifier, text)
    assert found.exact
    assert sum(found.words.values()) == pytest.approx(np.ptp(logits), abs=1e-4)
    np.testing.assert_allclose(graph.contributions(text)[1].sum() + graph.start, logits, atol=1e-4)
    parts = graph.score_parts("영화가", "film")
    assert {"", "영화", "가>"} <= set(parts.index)
    assert parts.sum() == pytest.approx(graph.profile("영화가").score["film"], abs=1e-5)
    assert all(map(graph.knows, graph.telling_words("film", 50)))


def test_the_baseline_chooses_character_n_grams_on_validation(korean):
    candidates = fitted(korean, "tfidf").info.candidates
    assert "character n-grams" in next(one.name for one in candidates if one.kept)
    assert candidates[0].validation_accuracy == 0.5


@pytest.mark.parametrize("case", ["korean_particles.csv", "thai_letters.csv"])
@pytest.mark.parametrize("model", [model for model in MODELS if model != "ensemble"])
def test_the_shared_cases(shared_data, case, model):
    assert fitted(load_dataset(shared_data / "cases" / case), model).info.test.accuracy == 1


def test_a_run_keeps_its_word_lists_when_their_files_are_gone(tmp_path):
    terms, stop = tmp_path / "terms.txt", tmp_path / "stop.txt"
    terms.write_text("银行股\n", encoding="utf-8")
    stop.write_text("的\n", encoding="utf-8")
    rows = [(f"今天的{word}第{n}名", word) for word in ("银行股", "足球") for n in range(15)]
    fitted(dataset_of(rows), "texting", dictionary=str(terms), stop_words=str(stop), epochs=2).save(
        tmp_path / "run"
    )
    terms.unlink(), stop.unlink()
    assert set(explain(Run.load(tmp_path / "run").predictor, "我的银行股").words) == {
        "我",
        "银行股",
    }


TERMS = ["银行股", "新能源汽车", "人工智能", "上证指数", "沪深两市", "创业板", "New York"]


@pytest.mark.parametrize(
    "content",
    [
        "\n".join(TERMS).encode(),
        "\r\n\r\n".join(f" {term} " for term in TERMS).encode("utf-8-sig"),
        "\r\n".join(TERMS).encode("utf-16"),
        "\r\n".join(TERMS).encode("gb18030"),
        "，".join(TERMS).encode(),
        "\n".join(f'"{term}",' for term in TERMS).encode(),
        "\n".join(f"{term} 30 nz" for term in TERMS).encode(),
        "\n".join(f"{term}\t30\tnz" for term in TERMS).encode(),
    ],
    ids=["plain", "windows", "utf-16", "gbk", "one line", "csv", "jieba", "thuocl"],
)
def test_a_dictionary_as_people_save_it(tmp_path, content):
    (tmp_path / "terms.txt").write_bytes(content)
    terms = splitter_for([], False, str(tmp_path / "terms.txt"), "").terms
    assert set(terms) == {*TERMS[:-1], "new_york"}


def test_a_missing_or_empty_word_list_is_refused(korean, tmp_path):
    (tmp_path / "empty.txt").write_text("\n--\n")
    for name, message in (("absent.txt", "no file"), ("empty.txt", "holds no words")):
        with pytest.raises(TextGraphError, match=message):
            fitted(korean, "tfidf", stop_words=str(tmp_path / name))


def test_capital_i_goes_by_the_training_texts():
    assert splitter_for(["Kırmızı ışık yandı"], False, "", "").normalise("IŞIK") == "ışık"
    assert (
        splitter_for(["I like it in Diyarbakır, " + "and so on " * 20], False, "", "").normalise(
            "I"
        )
        == "i"
    )


def test_a_stored_run_and_a_new_one_vote_each_with_its_own_words(workspace):
    shutil.unpack_archive(ROOT / "tests/runs/format-3.zip", workspace.root)
    old = workspace.run("tfidf-old")
    request = Request(model="ensemble", settings={"members": "tfidf-old,pdgcn"}, calibrate=False)
    voters = train(workspace.dataset(old.info.dataset.id), request, workspace=workspace).predictor
    text = "วันนี้ทำงานประชุม"
    assert [len(member.split([text]).tokens) for member in voters.members] == [12, 4]
    each = [member.probabilities([text]) for member in voters.members]
    np.testing.assert_allclose(voters.probabilities([text]), np.mean(each, axis=0), atol=1e-6)
    assert explain(voters, text).label == "work"
