"""The parameters of a factor model, what they predict, and the objective J that training lowers."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from cfcore.arrays import Matrix, Positions, Vector
from cfcore.errors import SettingError
from cfcore.fast.vectors import row_dots, weighted_squares
from cfcore.messages import listing, say
from cfcore.methods.baseline import mean_biases
from cfcore.methods.factors.settings import MFSettings
from cfcore.ratings import Ratings

START_SPREAD = 0.1


class Factors(NamedTuple):
    """r̂_ui = offset + β_u + β_i + z_u · q_i, where z_u is p_u unless SVD++ is on. Training updates these in place."""

    P: Matrix
    Q: Matrix
    Y: Matrix  # has rows only under implicit="separate"
    user_bias: Vector
    item_bias: Vector
    offset: float  # μ, or 0 without biases

    def copy(self) -> Factors:
        arrays = self.P, self.Q, self.Y, self.user_bias, self.item_bias
        P, Q, Y, user_bias, item_bias = (array.astype(np.float64, order="C") for array in arrays)
        return Factors(P, Q, Y, user_bias, item_bias, self.offset)

    def first(self, count: int) -> Factors:
        """A view of the first `count` factors."""
        return self._replace(P=self.P[:, :count], Q=self.Q[:, :count], Y=self.Y[:, :count])

    @property
    def T(self) -> Factors:
        """A view in which users and items have changed places."""
        return self._replace(P=self.Q, Q=self.P, user_bias=self.item_bias, item_bias=self.user_bias)


class Loss(NamedTuple):
    error: float  # Σ(r − r̂)²
    penalty: float

    @property
    def objective(self) -> float:
        """J."""
        return self.error + self.penalty


def starting_factors(spec: MFSettings, ratings: Ratings, start: tuple[Any, Any] | None = None) -> Factors:
    shapes = [(count, spec.factors) for count in ratings.shape]
    if start is None:
        random = np.random.RandomState(spec.seed)  # unlike Generator's, its draws are promised never to change
        P, Q = (random.normal(0, START_SPREAD, shape) for shape in shapes)
    else:
        P, Q = _checked_start(start, shapes)
    P[ratings.user_counts == 0] = 0
    Q[ratings.item_counts == 0] = 0
    Y = np.zeros((len(Q) if spec.implicit == "separate" else 0, spec.factors))
    user_bias, item_bias = mean_biases(ratings) if spec.biases == "fixed" else (np.zeros(len(P)), np.zeros(len(Q)))
    return Factors(P, Q, Y, user_bias, item_bias, offset=ratings.mean if spec.biases else 0.0)


def _checked_start(start: tuple[Any, Any], shapes: list[tuple[int, int]]) -> list[Matrix]:
    wanted = {"p_shape": str(shapes[0]), "q_shape": str(shapes[1])}
    expected = say("start must be (P, Q): finite numbers, in the shapes {p_shape} and {q_shape}.", **wanted)
    try:
        matrices = [np.array(matrix, dtype=np.float64, order="C") for matrix in start]
    except (TypeError, ValueError):
        raise SettingError(expected) from None
    if matrices and [matrix.shape for matrix in matrices] != shapes:
        raise SettingError(
            say(
                "start must be (P, Q): finite numbers, in the shapes {p_shape} and {q_shape}, not {given_shapes}.",
                **wanted,
                given_shapes=listing([str(matrix.shape) for matrix in matrices]),
            )
        )
    if not matrices or not all(np.abs(matrix).max() < 1e50 for matrix in matrices):  # beyond that, J overflows
        raise SettingError(expected)
    return matrices


def plain_interactions(ratings: Ratings, factors: Factors, rows: Positions, columns: Positions) -> Vector:
    """p_u · q_i."""
    return row_dots(factors.P, rows, factors.Q, columns)


def lecture_interactions(ratings: Ratings, factors: Factors, rows: Positions, columns: Positions) -> Vector:
    """(p_u + Σ q_j/√|R|) · q_i, where R holds the user's rated items other than i."""
    P, Q, is_rated = factors.P, factors.Q, ratings.is_rated(rows, columns)
    sums = ratings.pattern @ Q  # Σ q_j over each user's rated items
    pull = row_dots(sums, rows, Q, columns) - is_rated * row_dots(Q, columns, Q, columns)
    size = ratings.user_counts[rows] - is_rated  # |R|
    return row_dots(P, rows, Q, columns) + np.where(size > 0, pull / np.sqrt(np.maximum(size, 1)), 0)


def koren_interactions(ratings: Ratings, factors: Factors, rows: Positions, columns: Positions) -> Vector:
    """(p_u + Σ y_j/√|R|) · q_i, where R holds all the user's rated items."""
    sums = ratings.pattern @ factors.Y  # Σ y_j over each user's rated items
    Z = factors.P + sums / np.sqrt(np.maximum(ratings.user_counts, 1))[:, None]
    return row_dots(Z, rows, factors.Q, columns)


INTERACTIONS = {None: plain_interactions, "shared": lecture_interactions, "separate": koren_interactions}


def pulls_on(spec: MFSettings, ratings: Ratings, factors: Factors, row: int, column: int) -> tuple[Positions, Matrix]:
    """For one cell: the items of R, and the vector that each adds to p_u. There are none without SVD++."""
    rated = ratings.columns[ratings.span(row)]
    pulling, vectors = {
        None: (rated[:0], factors.Y),
        "shared": (rated[rated != column], factors.Q),
        "separate": (rated, factors.Y),
    }[spec.implicit]
    return pulling, vectors[pulling] / np.sqrt(max(len(pulling), 1))


def predictions(spec: MFSettings, ratings: Ratings, factors: Factors, rows: Positions, columns: Positions) -> Vector:
    biases = factors.offset + factors.user_bias[rows] + factors.item_bias[columns]
    return biases + INTERACTIONS[spec.implicit](ratings, factors, rows, columns)


def penalty_weights(spec: MFSettings, counts: Positions) -> Vector:
    """How many times each user's or item's penalty counts in J."""
    return {"plain": np.ones(len(counts)), "per_rating": counts.astype(np.float64)}[spec.penalty]


def factor_penalty(spec: MFSettings, ratings: Ratings, factors: Factors) -> float:
    """λ(Σ‖p_u‖² + Σ‖q_i‖²)."""
    users, items = penalty_weights(spec, ratings.user_counts), penalty_weights(spec, ratings.item_counts)
    return spec.reg * (weighted_squares(users, factors.P) + weighted_squares(items, factors.Q))


def bias_penalty(spec: MFSettings, ratings: Ratings, factors: Factors) -> float:
    """λ(Σβ_u² + Σβ_i²), with the biases' own λ."""
    users, items = penalty_weights(spec, ratings.user_counts), penalty_weights(spec, ratings.item_counts)
    return spec.bias_reg * float((users * factors.user_bias**2).sum() + (items * factors.item_bias**2).sum())


def y_penalty(spec: MFSettings, ratings: Ratings, factors: Factors) -> float:
    """λΣ‖y_j‖². Under "per_rating", y_j counts once for every rating by each user who rated j."""
    times = ratings.pattern.T @ ratings.user_counts if spec.penalty == "per_rating" else np.ones(len(factors.Y))
    return spec.reg * weighted_squares(times, factors.Y)


def penalty_terms(spec: MFSettings) -> list[Callable[[MFSettings, Ratings, Factors], float]]:
    applies = {factor_penalty: True, bias_penalty: spec.biases == "learned", y_penalty: spec.implicit == "separate"}
    return [term for term in applies if applies[term]]


def penalty(spec: MFSettings, ratings: Ratings, factors: Factors) -> float:
    return sum(term(spec, ratings, factors) for term in penalty_terms(spec))


def loss(spec: MFSettings, ratings: Ratings, factors: Factors) -> Loss:
    """J = Σ(r − r̂)² + the penalty, over the known ratings."""
    errors = ratings.values - predictions(spec, ratings, factors, ratings.rows, ratings.columns)
    return Loss(float((errors**2).sum()), penalty(spec, ratings, factors))
