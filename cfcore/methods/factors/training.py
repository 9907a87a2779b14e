"""Runs a solver step after step, and stops it where it diverges."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np

from cfcore.errors import DivergenceError
from cfcore.messages import say
from cfcore.methods.factors.parameters import Factors, Loss, loss, penalty, starting_factors
from cfcore.methods.factors.settings import MFSettings
from cfcore.methods.factors.solvers import SOLVERS
from cfcore.model import require_ratings
from cfcore.ratings import Ratings

LARGE = 20_000  # above this many ratings SGD works in float32, and computes J only when an epoch looks wrong
BLOW_UP = 1_000  # J over this many times its start has diverged


class Training:
    """A run is fixed by its settings, ratings and start, so any part of it can be made again."""

    def __init__(self, spec: MFSettings, ratings: Ratings, start: tuple[Any, Any] | None = None) -> None:
        self.spec, self.ratings = spec, require_ratings(ratings)
        self.start = starting_factors(spec, ratings, start)
        self.solver = SOLVERS[spec.solver](spec, ratings)

    def steps(self) -> Iterator[Factors]:
        """The factors at the start and after each step: one object, updated in place."""
        large = len(self.ratings) > LARGE
        working = self.solver.for_speed(self.start) if large else self.start.copy()
        factors = working.first(self.spec.factors)
        yield factors
        for step in range(self.spec.steps):
            with np.errstate(all="ignore"):  # overflow is reported below, as divergence
                running_error = self.solver.advance(working, step, self.solver.updates_per_step)
                if running_error is not None and not (large and self._looks_fine(factors, step, running_error)):
                    self._check(factors, step)
            yield factors

    def finish(self) -> Factors:
        *_, factors = self.steps()
        return factors.copy()

    def loss(self, factors: Factors) -> Loss:
        return loss(self.spec, self.ratings, factors)

    def has_diverged(self, factors: Factors) -> bool:
        with np.errstate(all="ignore"):
            return not self.loss(factors).objective <= self._limit  # true of NaN as well

    @cached_property
    def _limit(self) -> float:
        return BLOW_UP * self.loss(self.start).objective

    @cached_property
    def _error_of_offset(self) -> float:
        return float(((self.ratings.values - self.start.offset) ** 2).sum())

    def _looks_fine(self, factors: Factors, step: int, running_error: float) -> bool:
        """An epoch that predicts about as well as a constant has not blown up."""
        if step == self.spec.steps - 1:  # no later epoch will show what the last few updates did
            running_error += penalty(self.spec, self.ratings, factors) / 10
        return running_error <= 2 * self._error_of_offset

    def _check(self, factors: Factors, step: int) -> None:
        if self.has_diverged(factors):
            raise DivergenceError(
                say(
                    "SGD diverged in epoch {epoch}: J grew to over {times:,} times its start. "
                    "Lower {setting}, now {rate:g}, until J falls from epoch to epoch.",
                    epoch=step + 1,
                    times=BLOW_UP,
                    setting="learning_rate",  # a page may put its control's label here
                    rate=self.spec.learning_rate,
                )
            )
