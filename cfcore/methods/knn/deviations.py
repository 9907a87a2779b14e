"""What is subtracted from a rating, before it is compared or before it counts as a vote."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from cfcore.arrays import Positions, Vector, lookup
from cfcore.methods.baseline import BaselineModel


class Averages(NamedTuple):
    """Of a matrix whose rows are what is compared. So under by="item", its users are the items."""

    overall: float
    user_means: Vector
    item_means: Vector
    baseline: Callable[[Positions, Positions], Vector]

    @classmethod
    def of(cls, model: BaselineModel) -> "Averages":
        return cls(model.ratings.mean, model.ratings.user_means, model.ratings.item_means, model.at)

    @property
    def T(self) -> "Averages":
        """The baseline treats users and items differently, so it is fitted the right way up, and turned here."""
        return Averages(self.overall, self.item_means, self.user_means, self._turned)

    def _turned(self, rows: Positions, columns: Positions) -> Vector:
        return self.baseline(columns, rows)


@dataclass(frozen=True)
class Cells:
    """The averages that go with some cells. Each is looked up only if a formula asks for it."""

    averages: Averages
    rows: Positions
    columns: Positions

    @cached_property
    def user_mean(self) -> Vector:
        return lookup(self.averages.user_means, self.rows, unknown=self.averages.overall)

    @cached_property
    def item_mean(self) -> Vector:
        return lookup(self.averages.item_means, self.columns, unknown=self.averages.overall)

    @cached_property
    def baseline(self) -> Vector:
        return self.averages.baseline(self.rows, self.columns)


Deviation = Callable[[Vector, Cells], Vector]


def from_user_mean(r: Vector, cells: Cells) -> Vector:
    """r_vi − r̄_v: how far a rating is from the mean of all that user's ratings."""
    return r - cells.user_mean


def from_item_mean(r: Vector, cells: Cells) -> Vector:
    """r_vi − r̄_i: how far a rating is from the mean of all that item's ratings."""
    return r - cells.item_mean


def from_baseline(r: Vector, cells: Cells) -> Vector:
    """r_vi − b_vi: what the baseline leaves unexplained."""
    return r - cells.baseline


def as_given(r: Vector, cells: Cells) -> Vector:
    """r_vi: the rating itself."""
    return r


def subtracted(deviation: Deviation, cells: Cells) -> Vector:
    """What a deviation is measured from."""
    return 0 - deviation(np.zeros(len(cells.rows)), cells)
