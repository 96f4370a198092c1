"""Keeping freed memory for the next training step."""

import ctypes
import platform

TRIM_THRESHOLD, MMAP_THRESHOLD = -1, -3  # glibc's numbers for these settings


def keep_freed_memory() -> None:
    """For a process of our own, since it holds for the whole of it.

    glibc hands a step's tensors back to the system, which clears them page by page for the next.
    """
    if platform.libc_ver()[0] == "glibc":
        library = ctypes.CDLL(None)
        library.mallopt(MMAP_THRESHOLD, 32 * 2**20)
        library.mallopt(TRIM_THRESHOLD, 256 * 2**20)
