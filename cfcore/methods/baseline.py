"""The baseline b_ui = μ + β_u + β_i: how generous the user is, and how well the item is liked."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any, Literal, assert_never

import numpy as np

from cfcore.arrays import UNKNOWN, Positions, Vector, lookup
from cfcore.messages import say
from cfcore.model import Cost, Estimates, Explanation, MethodSpec, Model
from cfcore.ratings import Ratings
from cfcore.recommending.fold_in import NO_VOTES, Profile, Scores
from cfcore.settings import DOUBLING, Range, setting

_SHRINKAGE = Range(0, 100, 1.0)


def _shrinkage(spec: Baseline) -> Range | None:
    return replace(_SHRINKAGE, ladder=DOUBLING) if spec.method == "least_squares" else None


@dataclass(frozen=True)
class Baseline(MethodSpec):
    folds_in = True

    method: Literal["means", "least_squares"] = setting(
        "means",
        say("Baseline"),
        term="baseline",
        texts={
            "means": (say("Means"), say("βᵤ and βᵢ are the user's and the item's mean, less μ.")),
            "least_squares": (
                say("Least squares"),
                say("Fit βᵤ and βᵢ together, and shrink those with few ratings toward 0."),
            ),
        },
    )
    reg_user: float = setting(15, say("User shrinkage"), small=_SHRINKAGE, large=_shrinkage)
    reg_item: float = setting(10, say("Item shrinkage"), small=_SHRINKAGE, large=_shrinkage)
    rounds: int = setting(10, say("Rounds"), least=1, small=Range(1, 50, 1))

    def cost(self, ratings: Ratings) -> Cost:
        return Cost(2 * len(ratings) * (self.rounds if self.method == "least_squares" else 1))

    def fit(self, ratings: Ratings) -> BaselineModel:
        return BaselineModel(self, ratings)


def mean_biases(ratings: Ratings) -> tuple[Vector, Vector]:
    """β_u = r̄_u − μ and β_i = r̄_i − μ."""
    return ratings.user_means - ratings.mean, ratings.item_means - ratings.mean


def shrunk_mean(total: Any, count: Any, reg: float) -> Any:
    """Σ / (reg + n): the fewer the ratings, the nearer to 0. With none, it is 0."""
    return total / (reg + np.maximum(count, 1))


def least_squares_biases(ratings: Ratings, spec: Baseline) -> tuple[Vector, Vector, Vector]:
    """β_i = Σ(r − μ − β_u)/(reg_item + m_i), then β_u = Σ(r − μ − β_i)/(reg_user + n_u), round after round."""
    excess = ratings.sparse(ratings.values - ratings.mean)
    user_excess, item_excess = excess @ np.ones(len(ratings.items)), excess.T @ np.ones(len(ratings.users))  # Σ(r − μ)
    items_of, raters_of = ratings.pattern, ratings.pattern.T  # items_of @ x sums x over each user's items
    user_bias = np.zeros(len(ratings.users))
    for _ in range(spec.rounds):
        earlier_user_bias = user_bias  # kept to show where the last β_i came from
        item_bias = shrunk_mean(item_excess - raters_of @ user_bias, ratings.item_counts, spec.reg_item)
        user_bias = shrunk_mean(user_excess - items_of @ item_bias, ratings.user_counts, spec.reg_user)
    return user_bias, item_bias, earlier_user_bias


@dataclass(frozen=True)
class BiasWorking:
    """One bias from the raw ratings: β = Σ residuals / (reg + their number)."""

    partners: Positions  # the items that this user rated, or the users who rated this item
    ratings: Vector
    partner_biases: Vector  # all 0 under "means"
    residuals: Vector  # r − μ − the partner's bias
    reg: float  # 0 under "means"
    mean: float
    bias: float


@dataclass(frozen=True, kw_only=True)
class BaselineExplanation(Explanation):
    spec: Baseline
    count: int
    total: float
    user: BiasWorking
    item: BiasWorking


class BaselineModel(Model[BaselineExplanation]):
    def __init__(self, spec: Baseline, ratings: Ratings) -> None:
        super().__init__(ratings)
        self.spec = spec
        match spec.method:  # each side's biases are found given the other side's, and a shrinkage
            case "means":
                self.user_bias, self.item_bias = mean_biases(ratings)
                self._users_given = np.zeros_like(self.item_bias), 0.0
                self._items_given = np.zeros_like(self.user_bias), 0.0
            case "least_squares":
                self.user_bias, self.item_bias, earlier_user_bias = least_squares_biases(ratings, spec)
                self._users_given = self.item_bias, spec.reg_user
                self._items_given = earlier_user_bias, spec.reg_item
            case unknown:
                assert_never(unknown)

    def at(self, rows: Positions, columns: Positions) -> Vector:
        """b_ui = μ + β_u + β_i."""
        return self.ratings.mean + lookup(self.user_bias, rows) + lookup(self.item_bias, columns)

    def estimate(self, rows: Positions, columns: Positions) -> Estimates:
        return Estimates(self.at(rows, columns), self.has_no_ratings(rows, columns))

    def fold_in(self, columns: Positions, values: Vector) -> BaselineNewcomer:
        """A new user's β_u is found as everyone's was, with μ and every β_i left as they are."""
        profile, (item_bias, reg) = Profile.checked(self.ratings, columns, values), self._users_given
        residuals = profile.values - self.ratings.mean - item_bias[profile.columns]
        return BaselineNewcomer(self, float(shrunk_mean(residuals.sum(), len(residuals), reg)))

    def explain_cell(self, row: int, column: int) -> BaselineExplanation:
        ratings, spec = self.ratings, self.spec
        user = _working(ratings, row, self.user_bias, *self._users_given)
        item = _working(ratings.T, column, self.item_bias, *self._items_given)
        return BaselineExplanation(
            terms={"μ": ratings.mean, "β_u": user.bias, "β_i": item.bias},
            fallback=self.no_ratings_reason(row, column),
            spec=spec,
            count=len(ratings),
            total=float(ratings.values.sum()),
            user=user,
            item=item,
        )


@dataclass(frozen=True)
class BaselineNewcomer:
    model: BaselineModel
    bias: float

    def at(self, columns: Positions) -> Vector:
        return self.model.at(np.full_like(columns, UNKNOWN), columns) + self.bias

    def scores(self, candidates: Positions) -> Scores:
        unrated = self.model.ratings.item_counts[candidates] == 0
        return Scores(self.at(candidates), np.zeros(len(candidates)), unrated, "nobody", lambda place: NO_VOTES)


def _working(ratings: Ratings, row: int, biases: Vector, partner_biases: Vector, reg: float) -> BiasWorking:
    partners, values = ratings.columns[ratings.span(row)], ratings.values[ratings.span(row)]
    mean, bias = (ratings.mean, 0.0) if row == UNKNOWN else (float(ratings.user_means[row]), float(biases[row]))
    residuals = values - ratings.mean - partner_biases[partners]
    return BiasWorking(partners, values, partner_biases[partners], residuals, reg, mean, bias)
