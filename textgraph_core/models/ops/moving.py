"""Moving batches and models to a device, and the room that they take there."""

from dataclasses import dataclass, fields, is_dataclass, replace
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn


@dataclass(frozen=True)
class SharedRows:
    """Some rows of a table that all batches share on the host. Only these rows go to a GPU."""

    table: Tensor
    places: Tensor

    def read(self) -> Tensor:
        return self.table.index_select(0, self.places)


def move[T](value: T, device: str | torch.device) -> T:
    """`value` with its tensors on `device`, through containers and modules' attributes."""

    def moved(item: Any) -> Any:
        if isinstance(item, Tensor):
            return item.to(device)
        if isinstance(item, list):
            return [moved(part) for part in item]
        if isinstance(item, dict):
            return {name: moved(part) for name, part in item.items()}
        if isinstance(item, SharedRows) and str(device) != "cpu":
            return SharedRows(item.read().to(device), torch.arange(len(item.places), device=device))
        if is_dataclass(item) and not isinstance(item, type):
            return replace(item, **{f.name: moved(vars(item)[f.name]) for f in fields(item)})
        if isinstance(item, nn.Module):
            for module in item.modules():
                vars(module).update(
                    {k: moved(v) for k, v in vars(module).items() if is_dataclass(v)}
                )
            return item.to(device)
        return item

    result: T = moved(value)
    return result


def bytes_of(batch: object) -> int:
    if isinstance(batch, Tensor | np.ndarray):
        return batch.nbytes
    if isinstance(batch, SharedRows) and batch.table.is_cpu:
        return batch.places.nbytes
    parts = (
        vars(batch).values() if is_dataclass(batch) else batch if isinstance(batch, list) else ()
    )
    return sum(map(bytes_of, parts))
