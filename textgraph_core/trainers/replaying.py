"""Training steps as CUDA graphs.

A step is some hundred small kernels, and a GPU runs each faster than Python can start the next.
A batch never changes, so its step is recorded once, and later epochs start it with one call.
"""

from collections.abc import Callable

import torch
from torch import Tensor

Step = Callable[[int], Tensor]  # from a batch's number to its loss
MOST_RECORDED = 2_000  # each also takes memory of the host's


class Replayed:
    def __init__(self) -> None:
        self.seen = set[int]()
        self.recorded: dict[int, tuple[torch.cuda.CUDAGraph, Tensor]] = {}
        # No two steps run at once, so all can work in the same memory.
        self.memory, self.stream = torch.cuda.graph_pool_handle(), torch.cuda.Stream()

    def run(self, step: Step, number: int) -> Tensor:
        """`step` must read only tensors that stay in their places."""
        # A batch's first step works some things out on the host, which cannot be recorded.
        if number in self.seen and number not in self.recorded and self._has_room():
            self.recorded[number] = self._record(step, number)
        self.seen.add(number)
        if number not in self.recorded:
            return step(number)
        graph, loss = self.recorded[number]
        graph.replay()
        return loss.clone()

    def _has_room(self) -> bool:
        """Recorded steps cannot use the memory that torch holds for the others."""
        free, _ = torch.cuda.mem_get_info()
        return len(self.recorded) < MOST_RECORDED and free > torch.cuda.memory_reserved()

    def _record(self, step: Step, number: int) -> tuple[torch.cuda.CUDAGraph, Tensor]:
        # `torch.cuda.graph` would also wait for the GPU and empty its cache, for every batch.
        graph, usual = torch.cuda.CUDAGraph(), torch.cuda.current_stream()
        # Starting to record resets the place from which every replay draws its random numbers.
        self.stream.wait_stream(usual)
        with torch.cuda.stream(self.stream):
            graph.capture_begin(self.memory, capture_error_mode="thread_local")
            try:
                return graph, step(number)
            finally:
                graph.capture_end()
                usual.wait_stream(self.stream)
