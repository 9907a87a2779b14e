"""What a calculation comes to on paper, where any intermediate value may be rounded and carried forward."""

from collections.abc import Callable
from itertools import cycle

import numpy as np
from numpy.typing import ArrayLike

from cfcore.arrays import Mask, Matrix

DECIMALS = 2

# A way of rounding is a number. Its lowest three bits are its habits, and the others its choices, taken in turn.
_CHOICES = 7
_WAYS = np.arange(8 << _CHOICES)[:, None]
_TURNS = [_WAYS & (8 << turn) > 0 for turn in range(_CHOICES)]
_HALF = np.where(_WAYS & 1, 1e-9, -1e-9)  # some round 3.125 up, and some down
_UNITS = 10.0 ** np.where(_WAYS & 2, DECIMALS, DECIMALS + 1)  # one decimal more can err the other way
_ERRATIC = _WAYS & 4 > 0  # decides number by number, at the toss of a coin
_COINS = np.random.RandomState(0).random_sample((len(_WAYS), 61)) < 0.5


class Pencil:
    """Follows many ways of rounding at once, along the direct route. Each value that it returns has a row for each way.

    It decides which matrices make an exercise. So a change to it, or to the order in which a topic calls it, changes
    the worksheets that have been handed out. New routes go in as detours, which only a RoamingPencil takes.
    """

    def __init__(self) -> None:
        self._choices, self._coins = cycle(_TURNS), cycle(range(_COINS.shape[1]))

    def __call__(self, values: ArrayLike) -> Matrix:
        """Write these numbers down, rounded or not."""
        rounded = np.rint((values + _HALF * np.sign(values)) * _UNITS) / _UNITS
        coins = _COINS[:, [next(self._coins) for _ in rounded[0]]]
        return np.where(np.where(_ERRATIC, coins, next(self._choices)), rounded, values)

    def either(self, first: ArrayLike, second: ArrayLike) -> Matrix:
        """Two routes to the same numbers."""
        return np.where(next(self._choices), first, second)

    def total(self, terms: ArrayLike) -> Matrix:
        """Write down the terms, and add them up."""
        return self.maybe(self(terms).sum(axis=1, keepdims=True))

    def detour(self, direct: Matrix, *others: Callable[[], Matrix]) -> Matrix:
        """Other ordinary routes to the same numbers."""
        return direct

    def maybe(self, values: Matrix) -> Matrix:
        """Numbers that the direct route has no need to write down."""
        return self.detour(values, lambda: self(values))

    def fragile(self, values: Matrix) -> Matrix:
        """Write down the numbers that an exercise may ask not to round."""
        return values

    def answer(self, step: str, values: ArrayLike) -> Matrix:
        """A step's answer, as later steps use it."""
        return self.maybe(np.atleast_2d(np.asarray(values, dtype=np.float64)))

    def chosen(self, step: str, marks: Mask) -> Mask:
        """The same, for a step that picks names."""
        return marks
