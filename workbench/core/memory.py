"""How the C library hands memory to NumPy."""

import ctypes
import sys

_TRIM_THRESHOLD, _TOP_PAD, _MMAP_THRESHOLD, _ARENA_MAX = -1, -2, -3, -8
"""The options of glibc's `mallopt`."""
_MB = 1 << 20


def reuse_freed_memory() -> None:
    """Keep freed arrays for the next ones, in heaps that threads share. Call it before starting a thread.

    By default glibc gives each thread a heap, which keeps that thread's peak, and returns large blocks to
    the system at once. An analysis then spends a third of its time having the same pages cleared again.
    This changes the whole process, so only the program calls it, and never the library.
    """
    mallopt = getattr(ctypes.CDLL(None), "mallopt", None) if sys.platform == "linux" else None
    if mallopt:
        mallopt(_MMAP_THRESHOLD, 32 * _MB)
        mallopt(_TOP_PAD, 64 * _MB)
        mallopt(_TRIM_THRESHOLD, 128 * _MB)
        mallopt(_ARENA_MAX, 2)
