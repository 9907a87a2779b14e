"""Stochastic gradient descent: one small step downhill for each rating in turn."""

from dataclasses import dataclass

import numpy as np

from cfcore.arrays import Vector
from cfcore.fast.compiler import Kernel
from cfcore.fast.vectors import dot, padded
from cfcore.methods.factors.epochs import Epoch, Rates, baseline, shuffle_each_user, update_biases
from cfcore.methods.factors.parameters import Factors, penalty_weights, pulls_on
from cfcore.methods.factors.settings import Form, MFSettings
from cfcore.methods.factors.svdpp import koren_epoch, lecture_epoch
from cfcore.ratings import Ratings


@Kernel
def sgd_epoch(epoch: Epoch, rates: Rates, factors: Factors) -> None:
    """For each rating: e = r − r̂, then p_u += η(e q_i − λ_u p_u) and q_i += η(e p_u − λ_i q_i)."""
    P, Q, rate = factors.P, factors.Q, rates.rate
    for u in epoch.users:
        for n in range(epoch.starts[u], epoch.stops[u]):
            i, r = epoch.items[n], epoch.ratings[n]
            e = epoch.errors[n] = r - (baseline(u, i, factors) + dot(P[u], Q[i]))
            user_reg, item_reg = rates.user_reg[u], rates.item_reg[i]
            for k in range(P.shape[1]):
                p, q = P[u, k], Q[i, k]  # both from before the update
                P[u, k] = p + rate * (e * q - user_reg * p)
                Q[i, k] = q + rate * (e * p - item_reg * q)
            if rates.learn_biases:
                update_biases(u, i, e, rates, factors)


EPOCHS: dict[Form, Kernel] = {None: sgd_epoch, "shared": lecture_epoch, "separate": koren_epoch}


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

    def __init__(self, spec: MFSettings, ratings: Ratings) -> None:
        self.spec, self.ratings = spec, ratings
        self.updates_per_step = len(ratings)
        self._items = ratings.columns.astype(np.uint32)  # unsigned, so that compiled code need not look for −1
        self._rates: dict[type, Rates] = {}
        # Spread each penalty over its ratings, so that an epoch lowers the same J as ALS does.
        self._user_shares, self._item_shares = (
            penalty_weights(spec, counts) / np.maximum(counts, 1)
            for counts in (ratings.user_counts, ratings.item_counts)
        )

    def for_speed(self, factors: Factors) -> Factors:
        """In float32, with zeros for extra factors, which every update leaves zero."""
        P, Q, Y = map(padded, (factors.P, factors.Q, factors.Y))
        user_bias, item_bias = factors.user_bias.astype(np.float32), factors.item_bias.astype(np.float32)
        return Factors(P, Q, Y, user_bias, item_bias, factors.offset)

    def advance(self, factors: Factors, step: int, updates: int) -> float:
        epoch = self._epoch(step, factors.P.dtype.type)
        self._run(epoch if updates == self.updates_per_step else epoch.first(updates), factors)
        return float(np.einsum("n,n", epoch.errors, epoch.errors))

    def update_at(self, start: Factors, step: int, update: int) -> Update:
        self.advance(before := start.copy(), step, update)
        return self.describe(start, before, step, update)

    def describe(self, epoch_start: Factors, before: Factors, step: int, update: int) -> Update:
        """The update numbered `update` (from 0) within epoch `step`."""
        epoch, after = self._epoch(step, np.float64).first(update + 1), epoch_start.copy()
        self._run(epoch, after)
        row = int(epoch.users[-1])
        n = epoch.stops[row] - 1
        column, rating, error = int(epoch.items[n]), float(epoch.ratings[n]), float(epoch.errors[n])
        user_share, item_share = float(self._user_shares[row]), float(self._item_shares[column])
        z = before.P[row] + pulls_on(self.spec, self.ratings, before, row, column)[1].sum(axis=0)
        return Update(row, column, rating, rating - error, error, z, user_share, item_share, before, after)

    def _run(self, epoch: Epoch, factors: Factors) -> None:
        real = factors.P.dtype.type  # a single float64 would draw the whole loop's arithmetic out of float32
        loop = EPOCHS[self.spec.implicit].for_size(len(self.ratings))
        if real not in self._rates:
            self._rates[real] = self._rates_in(real)
        loop(epoch, self._rates[real], factors._replace(offset=real(factors.offset)))

    def _epoch(self, step: int, real: type) -> Epoch:
        users, starts, items = np.arange(len(self.ratings.users)), self.ratings.starts, self._items
        values: Vector = self.ratings.values.astype(real)
        if self.spec.order == "shuffled":
            random = np.random.RandomState([self.spec.seed, step])  # seeded afresh, so that any epoch can be replayed
            users, items = random.permutation(users), items.copy()
            shuffle_each_user.for_size(len(values))(starts, random.random_sample(len(values)), items, values)
        return Epoch(users, starts, starts[1:], items, values, np.zeros(len(values), real))

    def _rates_in(self, real: type) -> Rates:
        spec = self.spec
        return Rates(
            rate=real(spec.learning_rate),
            user_reg=(spec.reg * self._user_shares).astype(real),
            item_reg=(spec.reg * self._item_shares).astype(real),
            user_bias_reg=(spec.bias_reg * self._user_shares).astype(real),
            item_bias_reg=(spec.bias_reg * self._item_shares).astype(real),
            y_reg=real({"plain": 0, "per_rating": spec.reg}[spec.penalty]),
            learn_biases=spec.biases == "learned",
            plain_penalty=spec.penalty == "plain",
        )
