"""Linear layers: one for many rows, one that ends a model, and a first one's random start."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from textgraph_core.models.ops.elementwise import dropout, standardise
from textgraph_core.models.steps import keep, step, step_in_progress


class NodeLinear(nn.Linear):
    """nn.Linear, computed as a 1 x 1 convolution while training on a CPU.

    torch gives matrix products to MKL, which uses only half of an AMD processor's vector width, and
    convolutions to oneDNN, which uses all of it. oneDNN compiles and keeps a kernel for each new
    shape, so the trainer turns this on only where there are few batches.
    """

    MOST_SHAPES = 100  # whose kernels fit into oneDNN's cache
    as_convolution = False

    def forward(self, x: Tensor) -> Tensor:
        if not (self.as_convolution and self.training and x.is_cpu and len(x)):
            return super().forward(x)
        image = x[None, :, None].permute(0, 3, 1, 2)  # (1, d, n, 1), without a copy
        convolved = F.conv2d(image, self.weight[:, :, None, None], self.bias)
        return convolved.permute(0, 2, 3, 1).reshape(len(x), -1)


class Product(NamedTuple):
    """The `detail` of the step that gives the logits."""

    s: Tensor  # (B, d)
    W: Tensor  # (d, L)
    b: Tensor  # (L,)


class LastLayer(nn.Linear):
    """logits = dropout(s)W + b for a document's vector s, which a TF-IDF readout standardises."""

    def __init__(
        self, width: int, labels: int, *, readout: str, dropout: float, offset: bool
    ) -> None:
        super().__init__(width, labels)
        self.standardises, self.rate = readout == "tfidf", dropout
        # Standardising hides how much a text says. Beside a trained offset, that still shows.
        self.offset = nn.Parameter(torch.randn(width)) if offset and self.standardises else None

    def forward(self, s: Tensor) -> Tensor:
        if self.offset is not None:
            step("offset", "s ← s + o")
            s = keep(s + self.offset)
        if self.standardises:
            step("standardising", "s ← (s − mean(s)) / deviation(s)")
            s = keep(standardise(s, self.training))
        if current := step_in_progress():
            current.detail = Product(s, self.weight.T, self.bias)
        return super().forward(dropout(s, self.rate, self.training))


def random_matrix(rows: int, columns: int, deviation: float = 0.0) -> Tensor:
    """Normal with this `deviation`, or by Glorot's rule."""
    if deviation:
        return torch.randn(rows, columns) * deviation
    return nn.init.xavier_uniform_(torch.empty(rows, columns))


def glorot_start(*modules: nn.Module, blocks_of: int = 0) -> None:
    """Glorot's weights and no bias for every linear layer, or for each square block of one."""
    for layer in (part for module in modules for part in module.modules()):
        if isinstance(layer, nn.Linear):
            bound = (6 / (2 * blocks_of or sum(layer.weight.shape))) ** 0.5
            nn.init.uniform_(layer.weight, -bound, bound)
            nn.init.zeros_(layer.bias)
