import shutil

import numpy as np
import pandas as pd
import pytest
import torch

from tests.support import ROOT, dataset_of, noisy_rows, slow_but
from textgraph_core import Request, add_label, load_dataset, train
from textgraph_core.data.dataset import Dataset
from textgraph_core.data.splits import complete_split, fold_numbers
from textgraph_core.models import MODELS
from textgraph_core.models.temperature import fit_temperature
from textgraph_core.trainers import calibration
from textgraph_core.trainers.monitor import Monitor


def judged(predictor, texts, labels):
    """Each answer's confidence, and whether it is right."""
    probabilities = predictor.probabilities(list(texts))
    answers = np.array(predictor.labels)[probabilities.argmax(axis=1)]
    return probabilities.max(axis=1), answers == np.array(labels)


@pytest.mark.parametrize("model", slow_but({"textlevel", "texting", "pdgcn", "tfidf"}, MODELS))
def test_mean_confidence_is_the_accuracy_on_300_noisy_rows(model):
    run = train(dataset_of(noisy_rows(100, 0.3)), Request(model=model, settings={"epochs": 20}))
    confidence, right = judged(run.predictor, *zip(*noisy_rows(700, 0.3, seed=1), strict=True))
    assert confidence.mean() == pytest.approx(right.mean(), abs=0.05)


@pytest.mark.parametrize("file", ["benchmarks/mr.csv.gz", "files/sms_spam_uci/sms.tsv"])
@pytest.mark.slow
def test_confidence_is_true_on_300_real_rows(shared_data, file):
    whole = load_dataset(shared_data / file).frame
    rows, test = (
        whole[whole.split == "train"].sample(300, random_state=0),
        whole[whole.split == "test"],
    )
    run = train(
        Dataset.create("few", rows.assign(split=complete_split(rows))), Request(model="texting")
    )
    confidence, right = judged(run.predictor, test.text, test.label)
    assert confidence.mean() == pytest.approx(right.mean(), abs=0.05)
    assert right[confidence >= 0.95].sum() >= 0.92 * (confidence >= 0.95).sum()


def test_the_temperature_undoes_overconfidence():
    torch.manual_seed(0)
    honest = 2 * torch.randn(5000, 4)
    targets = torch.multinomial(honest.softmax(dim=1), 1)[:, 0]
    assert fit_temperature(3 * honest, targets) == pytest.approx(3, rel=0.06)


def test_twenty_right_answers_justify_21_in_22():
    logits = torch.tensor([[5.0, 0.0]] * 20)
    temperature = fit_temperature(logits, torch.zeros(20, dtype=torch.int64))
    assert float((logits / temperature).softmax(dim=1)[0, 0]) == pytest.approx(21 / 22, abs=1e-3)


def test_folds_keep_copies_together_and_every_label_in_training():
    rows = [*noisy_rows(10, 0), ("Twin", "sea"), ("twin", "sea"), ("alone", "fire")]
    frame = pd.DataFrame(rows, columns=["text", "label"])
    folds = fold_numbers(frame, 5)
    assert folds.iloc[-3] == folds.iloc[-2] >= 0
    assert folds.iloc[-1] == -1
    assert folds[frame.label == "farm"].value_counts().tolist() == [2] * 5


def test_a_fold_is_answered_by_a_model_that_saw_neither_it_nor_test(toy, monkeypatch):
    set_up, learned = calibration.set_up, []

    def watched(name, settings, dataset, *rest, **named):
        learned.append(set(dataset.rows("train")))
        return set_up(name, settings, dataset, *rest, **named)

    monkeypatch.setattr(calibration, "set_up", watched)
    answered = train(toy, Request(model="tfidf")).predictor.fold_logits.index
    left_out = [row for rows in learned for row in set(toy.rows("train")) - rows]
    assert sorted(answered) == sorted(left_out) == toy.rows("train").tolist()
    assert not set().union(*learned) & set(toy.rows("test"))


@pytest.mark.parametrize(("per_label", "answers"), [(40, 87), (300, 130), (1000, 0)])
def test_only_as_many_folds_are_trained_as_it_takes(per_label, answers):
    predictor = train(dataset_of(noisy_rows(per_label, 0)), Request(model="tfidf")).predictor
    assert len(predictor.fold_probabilities()) == pytest.approx(answers, abs=2)
    assert predictor.calibrated


def test_calibration_changes_no_label_and_survives_saving(toy, trained, workspace):
    run = trained("texting")
    plain = train(toy, Request(model="texting", settings={"epochs": 8}, calibrate=False))
    assert plain.probabilities.idxmax(axis=1).equals(run.probabilities.idxmax(axis=1))
    assert (plain.predictor.calibrated, plain.predictor.temperature) == (False, 1)
    assert any("uncalibrated" in note for note in plain.info.notes)
    workspace.add_run(run)
    loaded = workspace.run(run.info.id).predictor
    assert loaded.calibrated
    assert loaded.fold_probabilities().equals(run.predictor.fold_probabilities())


def test_what_counts_as_uncalibrated(toy, trained, workspace):
    class Stopping(Monitor):
        stopping = False

        def stage(self, text):
            self.stopping |= "fold 2" in text

        def should_stop(self):
            return self.stopping

    shutil.unpack_archive(ROOT / "tests/runs/format-2.zip", workspace.root)
    runs = [
        *(workspace.run(folder.name) for folder in (workspace.root / "runs").iterdir()),
        add_label(trained("tfidf"), toy, "fire", ["lava", "ash", "hot lava"]),
        train(toy, Request(model="pdgcn"), Stopping()),
        train(dataset_of(noisy_rows(4, 0)), Request(model="tfidf")),
    ]
    assert [run.info.name for run in runs if run.predictor.calibrated] == []
    assert all(
        workspace.run(run.id).predictor.calibrated
        for run in workspace.runs()
        if workspace.is_shipped("run", run.id)
    )
