"""Apple's GPU keeps a compiled graph for every shape that it meets, and no two batches share one.

Left alone, that cache reaches 14 GB in one epoch of a graph model: see pytorch's issue 181485.
"""

from collections.abc import Iterable, Iterator

import torch

KEPT_SHAPES = 16


def freeing[T](batches: Iterable[T], device: str) -> Iterator[T]:
    """The same batches. On Apple's GPU, the cache is freed after every few, and after the last."""
    try:
        for count, batch in enumerate(batches, 1):
            yield batch
            if device == "mps" and count % KEPT_SHAPES == 0:
                torch.mps.empty_cache()
    finally:
        if device == "mps":
            torch.mps.empty_cache()
