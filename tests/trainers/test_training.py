import random

import numpy as np
import pytest
import torch
from sklearn import metrics

from tests.support import FILLER, TOPICS, dataset_of, toy_rows
from textgraph_core import Request, TextGraphError, train
from textgraph_core.data.dataset import Dataset
from textgraph_core.models import MODELS
from textgraph_core.models.ops.tables import RowTable
from textgraph_core.models.stored_state import exported
from textgraph_core.models.tfidf import TfidfBaseline
from textgraph_core.runs.records import Epoch
from textgraph_core.runs.scoring import per_label
from textgraph_core.trainers import checkpoints
from textgraph_core.trainers.losses import squared_hinge
from textgraph_core.trainers.monitor import Monitor
from textgraph_core.trainers.optimisers import Adam
from textgraph_core.trainers.steps import GradientSteps

SINGLE = [(model, {}) for model in MODELS if model != "ensemble"] + [
    ("pdgcn", {"unknown_words": True})
]


def changed(dataset, split, **columns):
    frame = dataset.frame.copy()
    for column, value in columns.items():
        frame.loc[frame.split == split, column] = value
    return Dataset.create("changed", frame)


def same_weights(one, other):
    tensors = [exported(run.predictor.model) for run in (one, other)]
    return all(torch.equal(tensors[0][name], tensors[1][name]) for name in tensors[0])


@pytest.mark.parametrize(("model", "settings"), SINGLE)
def test_test_labels_change_no_weight(model, settings, toy, trained):
    other = train(
        changed(toy, "test", label="a new label"),
        Request(model=model, settings={"epochs": 8, **settings}, device="cpu"),
    )
    assert same_weights(other, trained(model, **settings))
    assert other.info.test.accuracy == 0


@pytest.mark.parametrize(("model", "settings"), SINGLE)
def test_validation_labels_change_no_graph(model, settings, toy, monkeypatch):
    """With one epoch or candidate there is nothing to choose, so even the weights must be equal."""
    monkeypatch.setattr(TfidfBaseline, "candidates", TfidfBaseline.candidates[:1])
    request = Request(model=model, settings={"epochs": 1, **settings}, device="cpu")
    assert same_weights(
        train(changed(toy, "validation", label="sea"), request), train(toy, request)
    )


@pytest.mark.parametrize(("model", "settings"), SINGLE)
def test_only_a_run_that_says_so_reads_test_text(model, settings, toy, trained):
    other = train(
        changed(toy, "test", text="barn comet unheard"),
        Request(model=model, settings={"epochs": 8, **settings}, device="cpu"),
    )
    says_so = any("outside the training split" in note for note in other.info.notes)
    assert says_so == (model in ("textgcn", "tensorgcn") or bool(settings))
    assert same_weights(other, trained(model, **settings)) != says_so


@pytest.mark.parametrize("schedule", ["decay", "constant"])
def test_early_stopping_keeps_the_best_epoch(toy, schedule):
    misleading = changed(toy, "validation", label="sea")
    settings = {"epochs": 50, "patience": 3, "schedule": schedule}
    run = train(misleading, Request(model="texting", settings=settings, calibrate=False))
    errors = [epoch.validation_error for epoch in run.info.history]
    assert len(errors) == run.info.best_epoch + 3 < 50
    kept = run.probabilities.loc[misleading.rows("validation")].to_numpy()
    error = np.square(kept - [0, 1, 0]).sum(axis=1).mean()
    assert error == pytest.approx(errors[run.info.best_epoch - 1], abs=1e-3)
    slack = 0.4 / len(kept) ** 0.5 if schedule == "decay" else 0
    assert errors[run.info.best_epoch - 1] <= min(errors) + slack
    assert min(errors[run.info.best_epoch :]) > min(errors) + slack


@pytest.mark.parametrize("model", ["textlevel", "texting", "pdgcn", "textgcn"])
def test_a_resumed_job_ends_exactly_as_an_unbroken_one(model, toy, trained, tmp_path, monkeypatch):
    monkeypatch.setattr(checkpoints, "MIN_SECONDS", 0)
    monkeypatch.setattr(checkpoints, "MAX_OVERHEAD", 1e9)
    seen = []

    class Crashing(Monitor):
        def epochs(self, history, planned):
            seen.append(len(history))
            if seen == [0, 1, 2]:
                raise KeyboardInterrupt

    request = Request(model=model, settings={"epochs": 8}, device="cpu")
    with pytest.raises(KeyboardInterrupt):
        train(toy, request, Crashing(tmp_path))
    assert same_weights(train(toy, request, Crashing(tmp_path)), trained(model))
    assert seen[:5] == [0, 1, 2, 2, 3]


def test_a_checkpoint_from_another_release_starts_afresh(tmp_path, monkeypatch):
    monkeypatch.setattr(checkpoints, "MIN_SECONDS", 0)
    saved = checkpoints.Checkpoints(tmp_path / "checkpoint")
    saved.save_if_due(checkpoints.TrainingState([Epoch(number=1)], {"weight": torch.ones(2)}))
    assert len(saved.load().history) == 1
    monkeypatch.setattr(checkpoints, "FORMAT", checkpoints.FORMAT + 1)
    assert saved.load() == checkpoints.TrainingState()


def test_the_hinge_is_zero_beyond_its_margins_and_counts_the_right_label_twice():
    def loss(*logits):
        return float(squared_hinge(torch.tensor([logits]), torch.tensor([0])))

    assert (loss(6.0, 0.0, -9.0), loss(3.0, 0.0, 0.0), loss(6.0, 3.0, 0.0)) == (0, 2, 1)


@pytest.mark.parametrize("bad_epoch", [0, 2])
def test_a_nan_loss_is_reported(toy, monkeypatch, bad_epoch):
    run_epoch = GradientSteps.run_epoch

    def poisoned(steps, epoch, *rest):
        if epoch == bad_epoch:
            steps.model.classify.bias.data.fill_(float("nan"))
        return run_epoch(steps, epoch, *rest)

    monkeypatch.setattr(GradientSteps, "run_epoch", poisoned)
    if bad_epoch == 0:
        with pytest.raises(TextGraphError, match="stopped being a number in epoch 1"):
            train(toy, Request(model="texting"))
    else:
        run = train(toy, Request(model="texting"))
        assert any("stopped being a number in epoch 3" in note for note in run.info.notes)
        assert np.isfinite(run.probabilities).all(axis=None)


@pytest.mark.parametrize("model", MODELS)
def test_tiny_and_awkward_datasets_train(model):
    rows = [*toy_rows(per_label=4)[:8], ("lava and ash", "fire"), ("?!", "sea")]
    run = train(dataset_of(rows), Request(model=model, settings={"epochs": 3}))
    assert run.info.labels == ["farm", "fire", "sea"]
    assert (run.info.test.documents, run.info.validation) == (2, None)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([(text, "same") for text, _ in toy_rows(3)], "two labels or more"),
        (
            [("some words here", "a"), ("other words here", "b"), ("more words here", "c")],
            "different label",
        ),
        ([("?" * n, "ab"[n % 2]) for n in range(1, 12)], "no words"),
    ],
)
def test_what_cannot_be_learned_is_refused(rows, message):
    with pytest.raises(TextGraphError, match=message):
        train(dataset_of(rows), Request(model="texting"))


@pytest.mark.parametrize(
    ("request_", "message"),
    [
        (Request(model="bert"), "no model 'bert'"),
        (Request(model="pdgcn", settings={"window": 3}), "no setting 'window'"),
        (Request(model="texting", settings={"window": 1}), "from 2 to"),
        (Request(model="texting", settings={"window": 2.5}), "type int"),
        (Request(model="texting", device="tpu"), "device must be"),
        (Request(model="ensemble", settings={"members": "pdgcn"}), "two members"),
    ],
)
def test_bad_requests(toy, request_, message):
    with pytest.raises(TextGraphError, match=message):
        train(toy, request_)


def test_an_ensemble_is_the_mean_of_runs_on_one_split(toy, trained, workspace):
    members = [trained("pdgcn"), trained("tfidf")]
    for member in members:
        workspace.add_run(member)
    request = Request(
        model="ensemble", settings={"members": ",".join(member.info.id for member in members)}
    )
    run, texts = train(toy, request), toy.frame.text[members[0].probabilities.index].tolist()
    factor = run.predictor.lead.temperature / members[0].predictor.temperature
    votes = [(member.predictor.logits(texts) / factor).softmax(dim=1) for member in members]
    np.testing.assert_allclose(run.probabilities, sum(votes) / 2, atol=1e-5)
    with pytest.raises(TextGraphError, match="another split"):
        train(dataset_of(toy_rows(seed=1)), request)


def test_metrics_agree_with_scikit_learn(toy):
    noisy = changed(toy, "test", label=["farm", "sea", "fire"] * 8)
    run = train(noisy, Request(model="tfidf"))
    test = noisy.frame.iloc[noisy.rows("test")]
    predicted = run.predictor.predict(test.text.tolist())
    expected = metrics.precision_recall_fscore_support(
        test.label, predicted, average=None, zero_division=0
    )
    table = per_label(run.info.test)
    columns = table[["precision", "recall", "f1", "documents"]]
    np.testing.assert_allclose(columns.fillna(0).T, expected)
    assert np.isnan([table.precision["fire"], table.recall["sky"], table.f1["sky"]]).all()
    assert run.info.test.macro_f1 == pytest.approx(
        metrics.f1_score(test.label, predicted, labels=test.label.unique(), average="macro")
    )
    assert run.info.test.macro_f1 == pytest.approx(table.f1.mean())


@pytest.mark.parametrize("model", MODELS)
def test_every_model_finds_a_rare_label(model):
    rng = random.Random(0)

    def text(topic):
        words = rng.choices(TOPICS[topic].split(), k=4) + rng.choices(FILLER.split(), k=4)
        return " ".join(rng.sample(words, len(words)))

    dataset = dataset_of([(text(topic), topic) for topic in ["farm"] * 600 + ["sea"] * 12])
    assert train(dataset, Request(model=model, calibrate=False)).info.test.macro_f1 == 1


@pytest.mark.parametrize("compiled_from", [0, 100])
def test_row_updates_equal_sparse_adam(compiled_from, monkeypatch):
    monkeypatch.setattr("textgraph_core.models.ops.elementwise.COMPILED_FROM", compiled_from)

    def module():
        torch.manual_seed(0)
        return torch.nn.ModuleList([RowTable(6, 3), torch.nn.Linear(3, 1)])

    ours, theirs = module(), module()
    optimiser = Adam(ours, rate=0.1, row_rate=0.05, decay=0.2, epsilon=1e-8)
    references = [
        torch.optim.SparseAdam(theirs[0].parameters(), 0.05),
        torch.optim.AdamW(theirs[1].parameters(), 0.1, weight_decay=0.2),
    ]
    for rows in ([0, 2], [2, 5], [0, 1, 2]):
        for table, linear in (ours, theirs):
            linear(table(torch.tensor(rows)) + 1).square().sum().backward()
        optimiser.step(1.0, 1.0)
        for reference in references:
            reference.step()
            reference.zero_grad()
    torch.testing.assert_close(ours.state_dict(), theirs.state_dict(), atol=1e-4, rtol=1e-3)


def test_batches_that_are_rebuilt_each_epoch_train_the_same(toy, trained, monkeypatch):
    expected = trained("texting").probabilities
    monkeypatch.setattr("textgraph_core.trainers.batches.HOST_BYTES", 0)
    run = train(toy, Request(model="texting", settings={"epochs": 8}, device="cpu"))
    np.testing.assert_allclose(run.probabilities, expected, atol=1e-3)
