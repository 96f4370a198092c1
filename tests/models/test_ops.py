import pytest
import torch

from textgraph_core.models.ops.elementwise import dropout
from textgraph_core.models.ops.linear import NodeLinear


def test_a_linear_layer_as_a_convolution_gives_the_same_output_and_gradients():
    layer, x, results = NodeLinear(6, 4), torch.randn(9, 6, requires_grad=True), []
    for layer.as_convolution in (False, True):
        y = layer(x)
        results.append([y, *torch.autograd.grad(y.square().sum(), [x, *layer.parameters()])])
    torch.testing.assert_close(*results, atol=1e-4, rtol=1e-4)


def test_dropout_keeps_its_rate_and_the_mean():
    torch.manual_seed(0)
    dropped = dropout(torch.ones(300, 333), 0.3, training=True)
    assert float((dropped == 0).float().mean()) == pytest.approx(0.3, abs=0.01)
    assert float(dropped.mean()) == pytest.approx(1, abs=0.01)
    assert dropout(torch.ones(5), 0.3, training=False).tolist() == [1] * 5
