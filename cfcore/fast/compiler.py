"""Loops that cannot be vectorized are written once, in plain Python, and numba compiles them when that pays.

Importing numba and compiling takes seconds, so a small matrix runs the very same functions uncompiled.
"""

import hashlib
import os
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from pathlib import Path
from types import FunctionType
from typing import Any, TypeVar

import numpy as np

from cfcore.arrays import Positions

SMALL = 200  # up to this many ratings, plain Python is quick enough
WORTH_THREADS = 200_000  # below this much work, starting threads costs more than it saves
CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1

# Sums may be reordered, which lets the processor add several numbers at once. NaN keeps its meaning.
_OPTIONS: dict[str, Any] = {"fastmath": {"reassoc", "contract", "nsz"}, "error_model": "numpy"}

_ENGINE = Path(__file__).parents[1]
# Whatever a kernel may call or read. Hashed on import, so that a later edit cannot lend its name to the code in memory.
_SOURCES = sorted([_ENGINE / "arrays.py", *_ENGINE.glob("fast/**/*.py"), *_ENGINE.glob("methods/**/*.py")])
_EDITION = hashlib.sha256(b"".join(path.read_bytes() for path in _SOURCES)).hexdigest()[:12]

all_compiled = threading.Event()  # once set, small matrices take the compiled loops too: they no longer have to wait
_compiling = threading.Lock()
_new_helpers: list[Callable[..., Any]] = []

Function = TypeVar("Function", bound=Callable[..., Any])
Result = TypeVar("Result")


def helper(function: Function) -> Function:
    """Marks a function that a kernel calls. It may be in any file under fast/ or methods/."""
    _new_helpers.append(function)
    return function


class Kernel:
    """A loop that runs as Python or as machine code."""

    allocates = True

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function = function
        self._compiled: Callable[..., Any] | None = None

    def for_size(self, ratings_count: int) -> Callable[..., Any]:
        if ratings_count <= SMALL and not all_compiled.is_set():
            return self.function
        with _compiling:
            if self._compiled is None:
                self._compiled = _compile(self.function, self.allocates)
            return self._compiled


class InPlaceKernel(Kernel):
    """One that makes no new array. numba then counts no references to views, which saves a sixth of ALS's time."""

    allocates = False


def _compile(function: Callable[..., Any], allocates: bool) -> Callable[..., Any]:
    import numba
    from numba.extending import register_jitable

    while _new_helpers:
        register_jitable(forceinline=True, **_OPTIONS)(_new_helpers.pop())
    # numba's cache watches only the kernel's own file, and files its code by name. So the name stands for the others.
    function = FunctionType(function.__code__, function.__globals__, None, function.__defaults__, function.__closure__)
    function.__qualname__ += f"_{_EDITION}"
    # nogil, not parallel=True: that can abort the process when two visitors' threads call it at once.
    options: dict[str, Any] = _OPTIONS | {"nogil": True, "_nrt": allocates}
    try:
        return numba.njit(cache=True, **options)(function)
    except RuntimeError:  # numba found no folder that it may write its cache to
        return numba.njit(**options)(function)


def on_all_cores(job: Callable[[int, int], Result], work_before: Positions) -> list[Result]:
    """Run job(first, last) over independent tasks, in equal shares. work_before[n] is the cost of tasks 0 to n − 1."""
    task_count = len(work_before) - 1
    if work_before[-1] < WORTH_THREADS or CORES == 1:
        return [job(0, task_count)]
    cuts = np.searchsorted(work_before, np.arange(1, CORES) * (work_before[-1] // CORES)).tolist()
    mine, *others = pairwise([0, *cuts, task_count])
    with ThreadPoolExecutor(len(others)) as pool:
        started = [pool.submit(job, *share) for share in others]
        return [job(*mine), *(future.result() for future in started)]
