"""Adam for dense parameters and for tables of which each step touches a few rows."""

import torch
from torch import Tensor, nn
from torch.optim.adam import adam

from textgraph_core.models.ops.elementwise import gains_by_compiling
from textgraph_core.models.ops.tables import RowTable

BETAS = (0.9, 0.999)


class Adam:
    """AdamW through torch's fused kernel, applied to a `RowTable`'s touched rows only.

    `torch.optim.SparseAdam` makes the same update, but sorts its gradient at every step, which is
    slow on a CPU and makes a GPU wait for the host.
    """

    def __init__(
        self, model: nn.Module, rate: float, row_rate: float, decay: float, epsilon: float
    ) -> None:
        tables = {id(part.weight) for part in model.modules() if isinstance(part, RowTable)}
        self.parameters = dict(model.named_parameters())
        self.is_table = {name: id(value) in tables for name, value in self.parameters.items()}
        self.rate, self.row_rate, self.decay, self.epsilon = rate, row_rate, decay, epsilon
        self.state: dict[str, Tensor] = {}
        for name, value in self.parameters.items():
            self.state[f"mean/{name}"] = torch.zeros_like(value)
            self.state[f"square/{name}"] = torch.zeros_like(value)
            self.state[f"steps/{name}"] = torch.zeros((), device=value.device)

    def restore(self, saved: dict[str, Tensor]) -> None:
        for name, tensor in self.state.items():
            tensor.copy_(saved[name])

    @torch.no_grad()
    def step(self, scale: float, row_scale: float) -> None:
        """Apply and clear the gradients, with the two step sizes multiplied by these scales."""
        dense = []
        for name, value in self.parameters.items():
            gradient, value.grad = value.grad, None
            if gradient is None:
                continue
            whole = [value, self.state[f"mean/{name}"], self.state[f"square/{name}"]]
            steps = self.state[f"steps/{name}"]
            if self.is_table[name]:
                self._update_rows(whole, gradient, steps, row_scale * self.row_rate)
            else:
                dense.append([*whole, gradient.contiguous(), steps])
        self._update(dense, scale * self.rate, self.decay)

    def _update_rows(self, whole: list[Tensor], sparse: Tensor, steps: Tensor, rate: float) -> None:
        rows, gradient = sparse._indices()[0], sparse._values().contiguous()
        if gains_by_compiling(whole[0]):
            from textgraph_core.models.ops.compiled import adam_on_rows

            adam_on_rows(rows, gradient, *whole, BETAS, float(steps.add_(1)), rate, self.epsilon)
            return
        touched = [tensor.index_select(0, rows) for tensor in whole]
        self._update([[*touched, gradient, steps]], rate, decay=0.0)
        for tensor, updated in zip(whole, touched, strict=True):
            tensor.index_copy_(0, rows, updated)

    def _update(self, groups: list[list[Tensor]], rate: float, decay: float) -> None:
        values, means, squares, gradients, steps = map(list, zip(*groups, strict=True))
        adam(
            values,
            gradients,
            means,
            squares,
            [],
            steps,
            fused=True,
            decoupled_weight_decay=True,
            amsgrad=False,
            maximize=False,
            beta1=BETAS[0],
            beta2=BETAS[1],
            lr=rate,
            weight_decay=decay,
            eps=self.epsilon,
        )
