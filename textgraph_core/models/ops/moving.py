"""Moving batches and models to a device."""

from dataclasses import fields, is_dataclass, replace
from typing import Any, TypeVar

import torch
from torch import Tensor, nn

T = TypeVar("T")


def move(value: T, device: str | torch.device) -> T:
    """`value` with its tensors on `device`, through lists, dataclasses and a module's attributes.

    Tensors that share memory, as all batches' word vectors do, are copied once.
    """
    copies: dict[tuple[Any, ...], Tensor] = {}

    def moved(item: Any) -> Any:
        if isinstance(item, Tensor):
            key = (item.data_ptr(), item.shape, item.dtype)
            return copies[key] if key in copies else copies.setdefault(key, item.to(device))
        if isinstance(item, list):
            return [moved(part) for part in item]
        if is_dataclass(item) and not isinstance(item, type):
            return replace(item, **{f.name: moved(vars(item)[f.name]) for f in fields(item)})
        if isinstance(item, nn.Module):
            vars(item).update({name: moved(v) for name, v in vars(item).items() if is_dataclass(v)})
            return item.to(device)
        return item

    result: T = moved(value)
    return result
