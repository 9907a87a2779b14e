"""What SGD and SVD++ share: the order in which an epoch reads the ratings, its rates, and the biases' update."""

from typing import NamedTuple

import numpy as np

from cfcore.arrays import Positions, Vector
from cfcore.fast.compiler import Kernel, helper
from cfcore.methods.factors.parameters import Factors


class Epoch(NamedTuple):
    """The ratings in the order in which one epoch reads them. Each user's ratings stay together."""

    users: Positions
    starts: Positions  # user u's ratings run from starts[u] to starts[u + 1]
    stops: Positions  # and are read up to stops[u]: all of them, unless the epoch is cut short
    items: Positions
    ratings: Vector
    errors: Vector  # each rating's e, noted as it is read

    def first(self, count: int) -> "Epoch":
        """Cut short after so many ratings."""
        read = np.cumsum(np.diff(self.starts)[self.users])
        users, stops = self.users[: np.searchsorted(read, count) + 1], self.stops.copy()
        stops[users[-1]] -= read[len(users) - 1] - count
        return self._replace(users=users, stops=stops)


class Rates(NamedTuple):
    rate: float  # η
    user_reg: Vector  # λ_u: the part of a user's penalty that one rating carries
    item_reg: Vector  # λ_i
    user_bias_reg: Vector
    item_bias_reg: Vector
    y_reg: float  # λ for each y_j at each rating, under penalty="per_rating"
    learn_biases: bool
    plain_penalty: bool


@helper
def baseline(u: int, i: int, factors: Factors) -> float:
    """μ + β_u + β_i, or 0 without biases."""
    return factors.offset + factors.user_bias[u] + factors.item_bias[i]


@helper
def update_biases(u: int, i: int, e: float, rates: Rates, factors: Factors) -> None:
    """β += η(e − λβ), for the user and for the item."""
    factors.user_bias[u] += rates.rate * (e - rates.user_bias_reg[u] * factors.user_bias[u])
    factors.item_bias[i] += rates.rate * (e - rates.item_bias_reg[i] * factors.item_bias[i])


@Kernel
def shuffle_each_user(starts: Positions, draws: Vector, items: Positions, ratings: Vector) -> None:
    """Fisher and Yates's shuffle within each user's ratings, in place, from uniform draws."""
    for u in range(len(starts) - 1):
        for n in range(starts[u] + 1, starts[u + 1]):
            m = starts[u] + int(draws[n] * (n - starts[u] + 1))
            items[n], items[m] = items[m], items[n]
            ratings[n], ratings[m] = ratings[m], ratings[n]
