"""Settings that hold for a whole process, and so only for those that are our own."""

import ctypes
import gc
import platform
import sys
from collections.abc import Iterator
from contextlib import contextmanager

TRIM_THRESHOLD, MMAP_MAX = -1, -4  # glibc's numbers for these settings
OBJECTS_BETWEEN_COLLECTIONS = 50_000


@contextmanager
def own_process() -> Iterator[None]:
    """Around all that a command or a worker does."""
    _keep_freed_memory()
    # Searching all of torch's objects for garbage takes a second in all, most of it at the exit.
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    try:
        yield
    finally:
        if "triton" not in sys.modules:  # it would print pages about the objects that were left
            gc.freeze()


def _keep_freed_memory() -> None:
    """glibc hands a step's tensors back to the system, which clears them page by page."""
    if platform.libc_ver()[0] == "glibc":
        library = ctypes.CDLL(None)
        library.mallopt(MMAP_MAX, 0)  # even the largest tensors come from the heap
        library.mallopt(TRIM_THRESHOLD, 256 * 2**20)
