"""Batches on a device, within a budget of its memory."""

import copy
from collections.abc import Iterable, Iterator

import psutil
import torch

from textgraph_core.models.base import AnyModel, Batch
from textgraph_core.models.ops.moving import bytes_of, move
from textgraph_core.text.vocabulary import Documents

# Of the free memory. In training a batch grows to twice its size, with what is worked out from it,
# and the model and its steps need the rest.
GPU_SHARE, HOST_SHARE = 0.2, 0.1
HOST_BYTES = 800_000_000  # at most, as a container may have less than its host says is free


class Batches:
    """Those that fit stay on the device. The rest are built anew when needed, which is slower."""

    def __init__(self, model: AnyModel, parts: Iterable[Documents], device: str) -> None:
        """`model` must still be on the host."""
        self.parts, self.device = list(parts), device
        self.builder, self.kept = model, list[Batch]()
        room = budget(device)
        for number in range(len(self.parts)):
            batch = self[number]
            if (room := room - bytes_of(batch)) < 0 and self.kept:
                self.builder = model if device == "cpu" else copy.deepcopy(model)
                break
            self.kept.append(batch)

    def __len__(self) -> int:
        return len(self.parts)

    def __getitem__(self, number: int) -> Batch:
        if number < len(self.kept):
            return self.kept[number]
        return move(self.builder.batch(self.parts[number]), self.device)

    def __iter__(self) -> Iterator[Batch]:
        return map(self.__getitem__, range(len(self)))


def budget(device: str) -> float:
    if device == "cuda":  # what torch has cached from an earlier job is free too
        cached = torch.cuda.memory_reserved() - torch.cuda.memory_allocated()
        return GPU_SHARE * (torch.cuda.mem_get_info()[0] + cached)
    if device == "mps":
        return GPU_SHARE * (
            torch.mps.recommended_max_memory() - torch.mps.driver_allocated_memory()
        )
    return min(HOST_BYTES, HOST_SHARE * psutil.virtual_memory().available)
