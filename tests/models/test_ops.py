import numpy as np
import pytest
import torch

from textgraph_core.models.ops.elementwise import dropout
from textgraph_core.models.ops.neighbour_max import by_messages, neighbour_max
from textgraph_core.models.ops.sparse import SparseMatrix


def test_the_cpus_neighbour_max_and_the_gpus_give_the_same_output_and_gradients():
    rng = np.random.default_rng(0)
    receiver, sender = np.r_[np.arange(9), rng.integers(9, size=30)], rng.integers(12, size=39)
    A = SparseMatrix.of(receiver, sender, (9, 12), rng.normal(size=39))
    inputs = [A.weight.requires_grad_(), x := torch.randn(12, 5, requires_grad=True)]
    results = [
        [y, *torch.autograd.grad(y.sin().sum(), inputs)]
        for y in (neighbour_max(A, x), by_messages(A.by_row, A.weight[A.by_row.entry], x))
    ]
    torch.testing.assert_close(*results)
    with torch.no_grad():
        torch.testing.assert_close(neighbour_max(A, x), results[0][0])


def test_dropout_keeps_its_rate_and_the_mean():
    torch.manual_seed(0)
    dropped = dropout(torch.ones(300, 333), 0.3, training=True)
    assert float((dropped == 0).float().mean()) == pytest.approx(0.3, abs=0.01)
    assert float(dropped.mean()) == pytest.approx(1, abs=0.01)
    assert dropout(torch.ones(5), 0.3, training=False).tolist() == [1] * 5
