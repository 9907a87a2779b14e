"""“Show the code” shows what ran, and little enough of it to read."""

import sys
from itertools import product

import numpy as np
import pytest

from cfcore import MF, Baseline
from cfcore.fast import compiler
from cfui.lab.source import listing_of
from cfui.methods.registry import FAMILIES, family_of
from tests.samples import film_club, random_knn

MOST_LINES = 30  # of a step, with its comments and docstrings, but not its blank lines

FACTORS = [
    MF(solver, factors, steps=1, learning_rate=0.01, implicit=form, biases=biases, penalty=penalty)
    for (solver, form), factors, biases, penalty in product(
        [("als", None), ("sgd", None), ("sgd", "shared"), ("sgd", "separate")],
        [2, 9],
        [None, "fixed", "learned"],
        ["plain", "per_rating"],
    )
]
VARIANTS = [*FACTORS, Baseline("least_squares"), *(random_knn(np.random.RandomState(seed)) for seed in range(60))]


@pytest.fixture(autouse=True)
def uncompiled(monkeypatch):
    monkeypatch.setattr(compiler.all_compiled, "is_set", lambda: False)


def traced(spec):
    """The model, and the code of every function that ran in order to fit it and to predict."""
    ran, ratings, earlier = set(), film_club(), sys.getprofile()
    sys.setprofile(lambda frame, event, _: ran.add(frame.f_code))
    try:
        model = spec.fit(ratings)
        model.estimate_all()
        if spec.is_stepped:
            assert len(model.history) == spec.steps + 1  # the curve of J
    finally:
        sys.setprofile(earlier)
    return model, ran


@pytest.mark.parametrize("family", FAMILIES.values(), ids=list(FAMILIES))
def test_what_is_shown_ran_and_is_short(family):
    contenders = [contender.spec for contender in family.contenders if not contender.spec.is_stepped]
    for spec in family.default, *contenders, *(spec for spec in VARIANTS if family_of(spec) is family):
        model, ran = traced(spec)
        assert family.source(model)
        for title, functions in family.source(model).items():
            assert functions and not [each.__qualname__ for each in functions if each.__code__ not in ran], (
                title,
                spec,
            )
            assert sum(map(bool, listing_of(functions).splitlines())) <= MOST_LINES, (title, spec)


def test_every_loop_of_a_factor_model_that_ran_is_shown_and_none_of_the_tuning():
    for spec in FACTORS:
        model, ran = traced(spec)
        shown = {each for functions in family_of(spec).source(model).values() for each in functions}
        assert all(each.__module__.startswith("cfcore.methods.") for each in shown)
        loops = {
            each.function.__code__
            for name, module in list(sys.modules.items())
            if name.startswith("cfcore.methods.")
            for each in vars(module).values()
            if isinstance(each, compiler.Kernel)
        }
        assert len(loops & ran) == 1 and loops & ran <= {each.__code__ for each in shown}, spec
