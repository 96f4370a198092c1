import shutil

import numpy as np
import pytest
import torch

from tests.support import needs_parser
from textgraph_core import Request, train
from textgraph_core.models import MODELS
from textgraph_core.models.base import TrainingData
from textgraph_core.runs.run import Run
from textgraph_core.trainers import steps

GRADIENT_MODELS = [model for model in MODELS if model not in ("tfidf", "ensemble")]
needs_cuda = pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no CUDA device")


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
    loss = stepper.loss(0)
    loss.backward()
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
        "textgraph_core.models.ops.elementwise.dropout_mask",
        lambda size, _, device: torch.ones(size, device=device),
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
