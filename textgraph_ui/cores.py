"""How many of the computer's cores the pages use."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch

ALL = torch.get_num_threads()


def use_one() -> None:
    """One thread answers faster for one document, and leaves the other cores to training."""
    torch.set_num_threads(1)


@contextmanager
def using_all() -> Iterator[None]:
    """While a model reads many documents, and someone waits for it."""
    torch.set_num_threads(ALL)
    try:
        yield
    finally:
        use_one()
