"""Compiles the engine's loops in the background, so that no page waits for numba."""

import gc
import os
import subprocess
import sys
import threading
from functools import cache
from pathlib import Path

import numpy as np

from cfcore import KNN, MF
from cfcore.fast import compiler
from cfcore.methods.factors import sgd, training
from cfcore.synthetic import Recipe

DELAY = 4  # seconds: the first visitor's page comes first


def compile_all() -> None:
    """Use each loop once, on each kind of number that it works with."""
    for side in (20, int(training.LARGE**0.5) + 1):
        ratings = Recipe(users=side, items=side, density=1).generate()
        by_sgd = (MF("sgd", steps=1, learning_rate=0.001, order="shuffled", implicit=form) for form in sgd.EPOCHS)
        for spec in KNN(), MF(steps=1), *by_sgd:
            spec.fit(ratings).predict(ratings.users[:1], ratings.items[:1])
        KNN(by="item", peers="raters").fit(ratings).fold_in(np.array([0]), np.array([3.0])).scores(np.array([1]))


def _warm_up() -> None:
    # Compiling holds Python's global lock and would slow every click, so another process fills numba's cache first.
    subprocess.run([sys.executable, "-m", __name__], cwd=Path(__file__).parents[2], check=False, capture_output=True)
    compile_all()
    compiler.all_compiled.set()
    gc.collect()
    gc.freeze()  # the libraries stay for good, and looking them over again would stall a click now and then


@cache
def warm_up_soon() -> None:
    timer = threading.Timer(DELAY, _warm_up)
    timer.daemon = True
    timer.start()


if __name__ == "__main__":
    if hasattr(os, "nice"):
        os.nice(10)
    compile_all()
