"""What `model.fold_in(columns, values)` takes and gives: one more person, for a model that is only read."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple, Protocol

import numpy as np

from cfcore.arrays import Mask, Positions, Vector
from cfcore.errors import RatingsError
from cfcore.messages import say
from cfcore.ratings import Ratings

Voters = Literal["neighbors", "rated_items", "ratings", "nobody"]  # only neighbors are users


class Profile(NamedTuple):
    """One person's ratings, sorted by column."""

    columns: Positions
    values: Vector

    @classmethod
    def checked(cls, ratings: Ratings, columns: Positions, values: Vector) -> "Profile":
        """In any order. Compiled loops check no position, so it is done here."""
        columns, values = np.asarray(columns), np.asarray(values, dtype=np.float64)
        known = np.unique(columns[(columns >= 0) & (columns < len(ratings.items)) & (columns % 1 == 0)])
        if not known.shape == columns.shape == values.shape or not np.isfinite(values).all():
            raise RatingsError(
                say(
                    "fold_in takes different item positions from 0 to {last}, and one number for each.",
                    last=len(ratings.items) - 1,
                )
            )
        return cls(known.astype(np.int32), values[np.argsort(columns)])

    @classmethod
    def of_user(cls, ratings: Ratings, row: int) -> "Profile":
        return cls(ratings.columns[ratings.span(row)], ratings.values[ratings.span(row)])

    @classmethod
    def from_names(cls, ratings: Ratings, rated: Mapping[str, float]) -> "Profile":
        """Leaves out the items that these data lack, and ratings that are off their scale."""
        index, (low, high) = ratings.item_index, ratings.scale
        cells = sorted((index[item], value) for item, value in rated.items() if item in index and low <= value <= high)
        columns, values = np.array(cells, dtype=float).reshape(-1, 2).T
        return cls(columns.astype(np.int32), values)


class Votes(NamedTuple):
    """Who or what moved one prediction: other users, or the person's own rated items."""

    positions: Positions
    ratings: Vector
    weights: Vector  # below 0 for an opposite
    deviations: Vector  # each rating, less what was expected of it

    @property
    def contributions(self) -> Vector:
        """These add up to `what`."""
        return self.weights * self.deviations


NO_VOTES = Votes(np.zeros(0, dtype=np.int32), *np.zeros((3, 0)))


@dataclass(frozen=True)
class Scores:
    """r̂ = baseline + what, for each candidate."""

    baseline: Vector
    what: Vector
    fallback: Mask
    voters: Voters
    votes: Callable[[int], Votes]  # given a place among the candidates

    @property
    def values(self) -> Vector:
        return self.baseline + self.what


class Newcomer(Protocol):
    def scores(self, candidates: Positions) -> Scores: ...
