"""The one table of solvers, and what training and replay ask of each."""

from collections.abc import Callable
from typing import Protocol

from cfcore.methods.factors.als import ALS, Solve
from cfcore.methods.factors.parameters import Factors
from cfcore.methods.factors.settings import MFSettings
from cfcore.methods.factors.sgd import SGD, Update
from cfcore.ratings import Ratings


class Solver(Protocol):
    """Lowers J in steps, each made of single updates. The same call always gives the same result."""

    updates_per_step: int

    def for_speed(self, factors: Factors) -> Factors:
        """A copy to train on large data. It may have fewer digits, and further factors that stay 0."""

    def advance(self, factors: Factors, step: int, updates: int) -> float | None:
        """Make the first `updates` updates of `step` (from 0), in place.

        A solver that can diverge returns the Σe² that it met on the way. One that never raises J returns None.
        """

    def update_at(self, start: Factors, step: int, update: int) -> Solve | Update:
        """The update numbered `update` (from 0) as it happened, given the factors at the start of its step."""


SOLVERS: dict[str, Callable[[MFSettings, Ratings], Solver]] = {"als": ALS, "sgd": SGD}
