"""Stochastic gradient descent: one small step downhill for each rating in turn. One loop serves SVD++ too."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from cfcore.arrays import Matrix, Positions, Vector
from cfcore.fast.compiler import Kernel
from cfcore.methods.factors.parameters import Factors, penalty_weights, pulls_on
from cfcore.ratings import Ratings

if TYPE_CHECKING:
    from cfcore.methods.factors.model import MF

BLOCK = 32  # numbers
CACHE_LINE = 64  # bytes


class Epoch(NamedTuple):
    """The ratings in the order in which one epoch reads them. Each user's ratings stay together."""

    users: Positions
    starts: Positions
    items: Positions
    ratings: Vector


class Settings(NamedTuple):
    rate: float  # η
    reg: float
    bias_reg: float
    offset: float
    user_share: Vector  # λ_u/λ: the share of a user's penalty that one rating carries
    item_share: Vector
    learn_biases: bool
    shared: bool  # the two forms of SVD++
    separate: bool
    per_rating: bool


@Kernel
def run_epoch(
    epoch: Epoch, limit: int, settings: Settings, P: Matrix, Q: Matrix, Y: Matrix, user_bias: Vector, item_bias: Vector
) -> tuple[float, float]:
    """p_u += η(e q_i − λ_u p_u) and q_i += η(e z_u − λ_i q_i), for the first `limit` ratings.

    Under SVD++ each rating moves all of the user's y_j (or q_j) alike. So the loop carries their `total` and one
    `pending` change, and writes back once per user. Returns the epoch's running Σe², and the last e.
    """
    real = P.dtype.type  # keeps the arithmetic in float32 when the factors are
    rate, shared, separate, K = settings.rate, settings.shared, settings.separate, P.shape[1]
    implicit = Q if shared else Y
    total, pending = np.zeros(K, P.dtype), np.zeros(K, P.dtype)
    keep = real(1 - rate * settings.reg if separate and settings.per_rating else 1)  # of y_j, at each rating
    squared_error, e, done = 0.0, real(0), 0
    for u in epoch.users:
        first, last = epoch.starts[u], epoch.starts[u + 1]
        count = min(last - first, limit - done)
        if count == 0:
            continue
        done += count
        user_reg = settings.reg * settings.user_share[u]
        size = real(last - first - shared)  # |R|
        scale = real(1 / np.sqrt(size) if size else 0)
        if shared or separate:
            total[:] = pending[:] = 0
            for n in range(first, last):
                for k in range(K):
                    total[k] += implicit[epoch.items[n], k]

        for n in range(first, first + count):
            i = epoch.items[n]
            item_reg = settings.reg * settings.item_share[i]
            dot = real(0)
            if shared:  # the true q_j is Q[j] + pending, and R leaves out the item at hand
                for k in range(K):
                    q = Q[i, k] + pending[k]
                    dot += (P[u, k] + (total[k] - q) * scale) * q
            elif separate:
                for k in range(K):
                    dot += (P[u, k] + total[k] * scale) * Q[i, k]
            else:
                for k in range(K):
                    dot += P[u, k] * Q[i, k]
            e = epoch.ratings[n] - (settings.offset + user_bias[u] + item_bias[i] + dot)
            squared_error += e * e

            if settings.learn_biases:
                user_bias[u] += rate * (e - settings.bias_reg * settings.user_share[u] * user_bias[u])
                item_bias[i] += rate * (e - settings.bias_reg * settings.item_share[i] * item_bias[i])
            if shared:
                for k in range(K):
                    p, q = P[u, k], Q[i, k] + pending[k]
                    change = rate * (e * (p + (total[k] - q) * scale) - item_reg * q)
                    nudge = rate * e * q * scale
                    P[u, k] = p + rate * (e * q - user_reg * p)
                    Q[i, k] += change - nudge  # q_i is not in R, so take back what `pending` will add
                    pending[k] += nudge
                    total[k] += change + size * nudge
            elif separate:
                for k in range(K):
                    p, q = P[u, k], Q[i, k]
                    nudge = rate * e * q * scale
                    P[u, k] = p + rate * (e * q - user_reg * p)
                    Q[i, k] = q + rate * (e * (p + total[k] * scale) - item_reg * q)
                    pending[k] = keep * pending[k] + nudge
                    total[k] = keep * total[k] + size * nudge
            else:
                for k in range(K):
                    p, q = P[u, k], Q[i, k]
                    P[u, k] = p + rate * (e * q - user_reg * p)
                    Q[i, k] = q + rate * (e * p - item_reg * q)

        if shared or separate:
            kept = real(keep**count)
            shrinks = separate and not settings.per_rating and count == last - first
            for n in range(first, last):
                j = epoch.items[n]
                shrink = real(1 - rate * settings.reg * settings.item_share[j] if shrinks else 1)
                for k in range(K):
                    implicit[j, k] = (kept * implicit[j, k] + pending[k]) * shrink
    return squared_error, float(e)


@Kernel
def shuffle_each_user(starts: Positions, draws: Vector, items: Positions, ratings: Vector) -> None:
    """Fisher and Yates's shuffle within each user's ratings, in place, from uniform draws."""
    for u in range(len(starts) - 1):
        for n in range(starts[u] + 1, starts[u + 1]):
            m = starts[u] + int(draws[n] * (n - starts[u] + 1))
            items[n], items[m] = items[m], items[n]
            ratings[n], ratings[m] = ratings[m], ratings[n]


def for_speed(factors: Factors) -> Factors:
    """A copy in float32, whose rows are padded to whole blocks of the numbers that a processor takes at once.

    A row's leftovers would take longer than all its blocks. The padding is zeros, and every update leaves them zero.
    """
    K = factors.P.shape[1]
    width = K if K < BLOCK / 2 else math.ceil(K / BLOCK) * BLOCK

    def padded(vectors: Matrix) -> Matrix:
        room = np.zeros(len(vectors) * width + CACHE_LINE, np.float32)
        skip = -room.ctypes.data % CACHE_LINE // room.itemsize  # so that no block straddles two cache lines
        rows = room[skip : skip + len(vectors) * width].reshape(-1, width)
        rows[:, :K] = vectors
        return rows

    P, Q, Y = map(padded, (factors.P, factors.Q, factors.Y))
    return Factors(P, Q, Y, factors.user_bias.astype(np.float32), factors.item_bias.astype(np.float32), factors.offset)


@dataclass(frozen=True)
class Update:
    """One rating's update, as it happened."""

    row: int
    column: int
    rating: float
    predicted: float
    error: float
    z: Vector  # what stood in p_u's place: p_u itself, unless SVD++ is on
    user_share: float  # λ_u/λ
    item_share: float
    before: Factors
    after: Factors


class SGD:
    """An epoch is one update for each rating."""

    def __init__(self, spec: MF, ratings: Ratings) -> None:
        self.spec, self.ratings = spec, ratings
        self.updates_per_step = len(ratings)
        self._in_rows = Epoch(
            np.arange(len(ratings.users)), ratings.starts, ratings.columns.astype(np.uint32), ratings.values
        )
        # Spread each penalty over its ratings, so that an epoch lowers the same J as ALS does.
        self._shares = [
            penalty_weights(spec, counts) / np.maximum(counts, 1)
            for counts in (ratings.user_counts, ratings.item_counts)
        ]

    def epoch(self, step: int, real: type = np.float64) -> Epoch:
        epoch = self._in_rows._replace(ratings=self.ratings.values.astype(real))
        if self.spec.order == "rows":
            return epoch
        random = np.random.RandomState([self.spec.seed, step])  # seeded afresh, so that any epoch can be replayed
        epoch = epoch._replace(users=random.permutation(epoch.users), items=epoch.items.copy())
        draws = random.random_sample(len(self.ratings))
        shuffle_each_user.for_size(len(self.ratings))(epoch.starts, draws, epoch.items, epoch.ratings)
        return epoch

    def advance(self, factors: Factors, step: int, updates: int) -> tuple[float, float]:
        """Make the first `updates` updates of epoch `step` (from 0), in place. Returns their Σe² and the last e."""
        spec, real = self.spec, factors.P.dtype.type
        settings = Settings(
            rate=real(spec.learning_rate),
            reg=real(spec.reg),
            bias_reg=real(spec.bias_reg),
            offset=real(factors.offset),
            user_share=self._shares[0].astype(real),
            item_share=self._shares[1].astype(real),
            learn_biases=spec.biases == "learned",
            shared=spec.implicit == "shared",
            separate=spec.implicit == "separate",
            per_rating=spec.penalty == "per_rating",
        )
        parameters = factors.P, factors.Q, factors.Y, factors.user_bias, factors.item_bias
        return run_epoch.for_size(len(self.ratings))(self.epoch(step, real), updates, settings, *parameters)

    def describe(self, epoch_start: Factors, before: Factors, step: int, update: int) -> Update:
        """The update numbered `update` (from 0) within epoch `step`."""
        epoch, after = self.epoch(step), epoch_start.copy()
        _, error = self.advance(after, step, update + 1)
        read_before = np.append(0, np.cumsum(self.ratings.user_counts[epoch.users]))
        turn = np.searchsorted(read_before, update, side="right") - 1
        row = int(epoch.users[turn])
        n = epoch.starts[row] + update - read_before[turn]
        column, rating = int(epoch.items[n]), float(epoch.ratings[n])
        user_share, item_share = float(self._shares[0][row]), float(self._shares[1][column])
        z = before.P[row] + pulls_on(self.spec, self.ratings, before, row, column)[1].sum(axis=0)
        return Update(row, column, rating, rating - error, error, z, user_share, item_share, before, after)
