import numpy as np
import pytest
import torch

from textgraph_core.features.precision import has_bfloat16
from textgraph_core.models.ops import elementwise
from textgraph_core.models.ops.dense import Dense
from textgraph_core.models.ops.dropout import dropout
from textgraph_core.models.ops.elementwise import blend
from textgraph_core.models.ops.neighbour_max import by_messages, neighbour_max
from textgraph_core.models.ops.sparse import SparseMatrix


def with_gradients(y, inputs):
    return [y.float(), *torch.autograd.grad(y.float().sin().sum(), inputs)]


@pytest.fixture
def compiled(monkeypatch):
    monkeypatch.setattr(elementwise, "COMPILED_FROM", 0)


@pytest.mark.parametrize("with_ties", [False, True])
def test_the_cpus_neighbour_max_and_the_gpus_give_the_same_output_and_gradients(
    with_ties, compiled
):
    rng = np.random.default_rng(0)
    receiver, sender = np.r_[np.arange(9), rng.integers(9, size=30)], rng.integers(12, size=39)
    weight, states = (rng.normal(size=size).round(9 * (not with_ties)) for size in (39, (12, 37)))
    A, x = SparseMatrix.of(receiver, sender, (9, 12), weight), torch.tensor(states).float()
    inputs = [A.weight.requires_grad_(), x.requires_grad_()]
    results = [
        with_gradients(y, inputs)
        for y in (neighbour_max(A, x), by_messages(A.by_row, A.weight[A.by_row.entry], x))
    ]
    torch.testing.assert_close(*results)
    with torch.no_grad():
        torch.testing.assert_close(neighbour_max(A, x), results[0][0])


def test_blending_has_the_gradients_of_torchs_lerp(compiled):
    inputs = [torch.rand(7, width, requires_grad=True) for width in (37, 37, 1)]
    torch.testing.assert_close(*(with_gradients(f(*inputs), inputs) for f in (blend, torch.lerp)))


@pytest.mark.parametrize("then", [None, torch.sigmoid, torch.tanh])
@pytest.mark.parametrize(("rows", "bias"), [(3, True), (256, False), (1001, True)])
@pytest.mark.parametrize("by_onednn", [False, torch.backends.mkldnn.is_available()])
def test_a_dense_layer_is_a_linear_one(rows, bias, then, by_onednn, monkeypatch):
    monkeypatch.setattr(f"{Dense.__module__}.ONEDNN_IN_FLOAT32", by_onednn)
    torch.manual_seed(0)
    layer = Dense(12, 5, bias=bias)
    parts = [torch.randn(rows, width, requires_grad=True) for width in (4, 8)]
    inputs = [*parts, *layer.parameters()]
    plain = torch.nn.functional.linear(torch.cat(parts, dim=1), layer.weight, layer.bias)
    expected = with_gradients(then(plain) if then else plain, inputs)
    found = with_gradients(layer(*parts, then=then), inputs)
    torch.testing.assert_close(found, expected, atol=1e-3, rtol=1e-4)
    with torch.autocast("cpu", torch.bfloat16, enabled=has_bfloat16("cpu")):
        lowered = layer(*parts, then=then)
    for one, other in zip(with_gradients(lowered, inputs), expected, strict=True):
        assert (one - other).norm() < 0.02 * other.norm()


def test_roughness_is_the_sum_over_edges_and_has_its_gradient(trained):
    classifier = trained("window-gcn", directed=True).predictor
    A = classifier.model.batch(classifier.encode(["barn tide barn comet reef", "star"])).adjacency
    h = torch.randn(A.nodes, 5, requires_grad=True)
    by_entries = (torch.tensor(A.given) @ (h[A.receiver] - h[A.sender]).square()).sum() / 2
    torch.testing.assert_close(
        *(with_gradients(total / 50, [h]) for total in (A.roughness(h), by_entries))
    )


def test_each_dropout_is_independent_of_the_last_and_follows_the_seed():
    def two_masks():
        torch.manual_seed(1)
        return torch.stack([dropout(torch.ones(100_000), 0.5, training=True) for _ in range(2)])

    assert abs(torch.corrcoef(two_masks())[0, 1]) < 0.02
    assert torch.equal(two_masks(), two_masks())


@pytest.mark.parametrize("rows", [100, 300, 15_000])
def test_dropout_keeps_its_rate_and_the_mean(rows):
    torch.manual_seed(0)
    dropped = dropout(torch.ones(rows, 333), 0.3, training=True)
    assert float((dropped == 0).float().mean()) == pytest.approx(0.3, abs=0.01)
    assert float(dropped.mean()) == pytest.approx(1, abs=0.01)
    assert dropout(torch.ones(5), 0.3, training=False).tolist() == [1] * 5
