"""A pencil that takes every ordinary route, and can go on from a learner's own answers."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import cycle

import numpy as np
from numpy.typing import ArrayLike

from cfcore.arrays import Mask, Matrix, Vector
from cfui.practice.pencil import DECIMALS, Pencil

WAYS = 4096
_COLUMNS = 127  # of random choices, which are used in turn

_random = np.random.RandomState(0)
_TOSSES = _random.random_sample((_COLUMNS, WAYS)).T
_HALVES = _random.choice([-1e-7, 1e-7], (_COLUMNS, WAYS)).T  # some round 3.125 up, and some down
# Some round every number, and some only a few. Now and then one decimal more is kept, which can err the other way.
_ROUNDS = _random.choice([1, 0.8, 0.5, 0.5], (WAYS, 1)) > _TOSSES
_UNITS = np.where(_random.choice([0, 0, 0.2], (WAYS, 1)) > _random.random_sample((_COLUMNS, WAYS)).T, 10.0, 1.0)


@dataclass(frozen=True)
class Care:
    """How much rounding an exercise allows on the way."""

    decimals: int = DECIMALS
    rounds_fragile: bool = True


@dataclass(frozen=True)
class Written:
    """What a learner entered for a step."""

    values: Vector
    right: bool


class RoamingPencil(Pencil):
    def __init__(self, care: Care, written: Mapping[str, Written] | None = None) -> None:
        self._care, self._written, self._columns = care, written or {}, cycle(range(_COLUMNS))

    def _next(self, count: int = 1) -> list[int]:
        return [next(self._columns) for _ in range(count)]

    def __call__(self, values: ArrayLike) -> Matrix:
        values = np.atleast_2d(values)
        columns = self._next(values.shape[1])
        units = _UNITS[:, columns] * 10**self._care.decimals
        return np.where(_ROUNDS[:, columns], np.rint(values * units + _HALVES[:, columns]) / units, values)

    def either(self, first: ArrayLike, second: ArrayLike) -> Matrix:
        return np.where(_TOSSES[:, self._next()] < 0.5, first, second)

    def detour(self, direct: Matrix, *others: Callable[[], Matrix]) -> Matrix:
        routes = [direct, *(other() for other in others)]
        taken = (_TOSSES[:, self._next()] * len(routes)).astype(int)
        return np.select([taken == n for n in range(len(routes))], routes)

    def fragile(self, values: Matrix) -> Matrix:
        return self(values) if self._care.rounds_fragile else values

    def answer(self, step: str, values: ArrayLike) -> Matrix:
        worked = super().answer(step, values)
        if (written := self._written.get(step)) is None:
            return worked
        # The calculator may hold more decimals than were entered.
        unseen = (_TOSSES[:, self._next(len(written.values))] - 0.5) / 10**DECIMALS
        return self.either(written.values, worked if written.right else written.values + unseen)

    def chosen(self, step: str, marks: Mask) -> Mask:
        return self._written[step].values > 0 if step in self._written else marks
