"""Returning freed memory to the system."""

import ctypes
import sys

_LIBC = ctypes.CDLL(None) if sys.platform == "linux" else None


def give_back_memory() -> None:
    """glibc keeps what threads have freed, such as the 200 MB that a large import takes while it is read."""
    if trim := getattr(_LIBC, "malloc_trim", None):
        trim(0)
