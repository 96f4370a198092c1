import shutil

import numpy as np
import pytest
import torch
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves

from tests.support import needs_parser
from textgraph_core import Request, train
from textgraph_core.models import MODELS
from textgraph_core.models.base import TrainingData
from textgraph_core.models.ops.moving import bytes_of, move
from textgraph_core.runs.run import Run
from textgraph_core.trainers import steps

GRADIENT_MODELS = [model for model in MODELS if model not in ("tfidf", "ensemble")]
needs_cuda = pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no CUDA device")


class OneDevice(TorchDispatchMode):
    """A GPU refuses an operation on tensors from two devices. "meta" lets some pass."""

    def __torch_dispatch__(self, operation, _, arguments=(), options=None):
        tensors = [x for x in tree_leaves(arguments) if isinstance(x, torch.Tensor) and x.dim()]
        assert len({x.device for x in tensors}) <= 1, operation
        return operation(*arguments, **options or {})


def prepared_steps(run, toy, device):
    classifier, train_rows = run.predictor, toy.frame.iloc[toy.rows("train")]
    documents = classifier.encode(train_rows.text.tolist())
    data = TrainingData(
        documents,
        train_rows.label.map(classifier.labels.index).to_numpy(),
        documents.take(np.arange(0)),
    )
    model = type(classifier.model)(classifier.model.settings, classifier.model.shape)
    model.prepare(data)
    return steps.GradientSteps(model, data, device, seed=0, epochs=1)


@pytest.mark.parametrize(
    ("model", "settings"),
    [
        *((model, {}) for model in GRADIENT_MODELS),
        ("textlevel", {"directed": True}),
        *((model, {"pieces": "on"}) for model in ("texting", "pdgcn", "textgcn")),
        pytest.param("knn-sgc", {"graph": "dependency"}, marks=needs_parser),
    ],
)
def test_a_step_needs_nothing_from_the_host(model, settings, toy, trained):
    """Tensors on "meta" have no values: reading one back fails, as does mixing devices."""
    stepper = prepared_steps(trained(model, **settings), toy, "meta")
    stepper.model.train()
    with OneDevice():
        loss = stepper.loss(0)
        loss.backward()
        with torch.no_grad():
            stepper.model.eval().settle()
            assert stepper.model(stepper.batches[0]).logits.is_meta
    assert loss.is_meta
    assert any(parameter.grad is not None for parameter in stepper.model.parameters())


@needs_cuda
@pytest.mark.parametrize("pieces", ["off", "on"])
@pytest.mark.parametrize("model", GRADIENT_MODELS)
def test_cuda_gives_the_cpus_results_and_its_run_loads_on_the_cpu(
    model, pieces, toy, tmp_path, monkeypatch
):
    # The two devices draw different random numbers, so all dropout is off.
    monkeypatch.setattr(
        "textgraph_core.models.ops.dropout.dropout_mask",
        lambda like, _: torch.ones_like(like),
    )
    settings = {"epochs": 3, "dropout": 0.0, "word_dropout": 0.0, "pieces": pieces}
    cpu, cuda = (
        train(toy, Request(model=model, settings=settings, device=device))
        for device in ("cpu", "cuda")
    )
    np.testing.assert_allclose(cuda.probabilities, cpu.probabilities, atol=0.02)
    cuda.save(tmp_path / "run")
    texts = toy.frame.text[cuda.probabilities.index].tolist()
    np.testing.assert_array_equal(
        Run.load(tmp_path / "run").predictor.probabilities(texts), cuda.probabilities
    )


@pytest.mark.parametrize("model", ["textlevel", "cnn", "pdgcn"])
def test_batches_beyond_the_budget_are_streamed(model, toy, trained, monkeypatch):
    def batches(budget):
        monkeypatch.setattr("textgraph_core.trainers.batches.budget", lambda _: budget)
        small = {} if model == "pdgcn" else {"batch_size": 9}
        stepper = prepared_steps(trained(model, **small), toy, "meta")
        assert stepper.loss(len(stepper.batches) - 1).is_meta
        return stepper.batches.kept

    whole = batches(float("inf"))
    budget = bytes_of(whole) / 2
    assert 0.7 * budget < bytes_of(batches(budget)) <= budget


def test_a_batch_that_has_been_used_moves_with_what_was_worked_out_from_it(toy, trained):
    stepper = prepared_steps(trained("textlevel"), toy, "cpu")
    stepper.loss(0)
    with OneDevice():
        assert move(stepper.model, "meta")(move(stepper.batches[0], "meta")).logits.is_meta


def test_a_step_with_an_encoder_needs_nothing_from_the_host(toy, trained, tiny_encoder):
    assert prepared_steps(trained("texting", encoder=tiny_encoder), toy, "meta").loss(0).is_meta


@needs_cuda
@pytest.mark.parametrize("layers", [0, 1])
def test_an_encoder_runs_and_is_tuned_on_cuda(toy, tiny_encoder, layers, workspace):
    settings = {"encoder": tiny_encoder, "tune_layers": layers, "epochs": 30}
    run = train(toy, Request(model="texting", settings=settings, device="cuda"))
    assert run.info.test.accuracy >= 0.75
    shutil.rmtree(workspace.root / "cache")  # so that the CPU encodes the texts for itself
    texts = toy.frame.text[run.probabilities.index].tolist()
    np.testing.assert_allclose(run.predictor.probabilities(texts), run.probabilities, atol=0.05)
