"""Linear layers: one that ends a model, and a first one's random start."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from textgraph_core.models.ops.dropout import dropout
from textgraph_core.models.ops.elementwise import raised, standardise
from textgraph_core.models.steps import keep, step, step_in_progress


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
        s = raised(s)
        if self.offset is not None:
            step("offset", "s ← s + o")
            s = keep(s + self.offset)
        if self.standardises:
            step("standardising", "s ← (s − mean(s)) / deviation(s)")
            s = keep(standardise(s, self.training))
        if current := step_in_progress():
            current.detail = Product(s, self.weight.T, self.bias)
        with torch.autocast("cpu", enabled=False):  # the loss needs precise logits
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
