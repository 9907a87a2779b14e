"""The parameters of a factor model, what they predict, and the objective J that training lowers."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from cfcore.arrays import UNKNOWN, Matrix, Positions, Vector
from cfcore.errors import SettingError
from cfcore.methods.baseline import mean_biases
from cfcore.ratings import Ratings

if TYPE_CHECKING:
    from cfcore.methods.factors.model import MF

START_SPREAD = 0.1
CHUNK = 50_000  # numbers gathered at a time: small enough to stay in the processor's cache


@dataclass(frozen=True)
class Factors:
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
        return replace(self, P=self.P[:, :count], Q=self.Q[:, :count], Y=self.Y[:, :count])


class Loss(NamedTuple):
    error: float  # Σ(r − r̂)²
    penalty: float

    @property
    def objective(self) -> float:
        """J."""
        return self.error + self.penalty


def starting_factors(spec: MF, ratings: Ratings, start: tuple[Any, Any] | None = None) -> Factors:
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
    expected = f"start must be (P, Q): finite numbers, in the shapes {shapes[0]} and {shapes[1]}"
    try:
        matrices = [np.array(matrix, dtype=np.float64, order="C") for matrix in start]
    except (TypeError, ValueError):
        raise SettingError(f"{expected}.") from None
    if [matrix.shape for matrix in matrices] != shapes:
        raise SettingError(f"{expected}, not {' and '.join(str(matrix.shape) for matrix in matrices)}.")
    if not all(np.abs(matrix).max() < 1e50 for matrix in matrices):  # beyond that, J overflows
        raise SettingError(f"{expected}.")
    return matrices


def row_dots(A: Matrix, rows: Positions, B: Matrix, columns: Positions) -> Vector:
    """A[rows[n]] · B[columns[n]] for each n."""
    dots, size = np.empty(len(rows)), max(CHUNK // A.shape[1], 1)
    for first in range(0, len(rows), size):
        part = slice(first, first + size)
        dots[part] = np.einsum("nk,nk->n", A.take(rows[part], axis=0), B.take(columns[part], axis=0))
    return dots


def implicit_vectors(spec: MF, factors: Factors) -> Matrix:
    """What a rated item adds to its rater's vector under SVD++: q_j in the Lecture form, y_j in Koren's."""
    return factors.Q if spec.implicit == "shared" else factors.Y


def pulls_on(spec: MF, ratings: Ratings, factors: Factors, row: int, column: int) -> tuple[Positions, Matrix]:
    """For one cell: the items of R, and the vector that each adds to p_u. There are none without SVD++."""
    pulling = ratings.columns[ratings.span(row if spec.implicit else UNKNOWN)]
    if spec.implicit == "shared":
        pulling = pulling[pulling != column]
    return pulling, implicit_vectors(spec, factors)[pulling] / np.sqrt(max(len(pulling), 1))


def interactions(spec: MF, ratings: Ratings, factors: Factors, rows: Positions, columns: Positions) -> Vector:
    """z_u · q_i, with z_u = p_u + Σ_{j∈R} (q_j or y_j)/√|R| under SVD++ and p_u otherwise."""
    dots = row_dots(factors.P, rows, factors.Q, columns)
    if spec.implicit is None:
        return dots
    pull = row_dots(ratings.pattern @ implicit_vectors(spec, factors), rows, factors.Q, columns)
    size = ratings.user_counts[rows]
    if spec.implicit == "shared":  # R leaves out the target item
        rated = ratings.is_rated(rows, columns)
        pull -= rated * row_dots(factors.Q, columns, factors.Q, columns)
        size = size - rated
    return dots + np.where(size > 0, pull / np.sqrt(np.maximum(size, 1)), 0)


def predictions(spec: MF, ratings: Ratings, factors: Factors, rows: Positions, columns: Positions) -> Vector:
    biases = factors.offset + factors.user_bias[rows] + factors.item_bias[columns]
    return biases + interactions(spec, ratings, factors, rows, columns)


def penalty_weights(spec: MF, counts: Positions) -> Vector:
    """How many times each user's or item's penalty counts in J."""
    return counts.astype(np.float64) if spec.penalty == "per_rating" else np.ones(len(counts))


def penalty(spec: MF, ratings: Ratings, factors: Factors) -> float:
    """λ(Σ‖p_u‖² + Σ‖q_i‖²), and the same for learned biases and for Y."""
    users, items = penalty_weights(spec, ratings.user_counts), penalty_weights(spec, ratings.item_counts)
    squares = _weighted_squares(users, factors.P) + _weighted_squares(items, factors.Q)
    if spec.implicit == "separate":
        squares += _weighted_squares(ratings.pattern.T @ users if spec.penalty == "per_rating" else items, factors.Y)
    if spec.biases != "learned":
        return spec.reg * squares
    bias_squares = (users * factors.user_bias**2).sum() + (items * factors.item_bias**2).sum()
    return spec.reg * squares + spec.bias_reg * float(bias_squares)


def _weighted_squares(weights: Vector, vectors: Matrix) -> float:
    return float((weights * np.einsum("nk,nk->n", vectors, vectors)).sum())


def loss(spec: MF, ratings: Ratings, factors: Factors) -> Loss:
    errors = ratings.values - predictions(spec, ratings, factors, ratings.rows, ratings.columns)
    return Loss(float((errors**2).sum()), penalty(spec, ratings, factors))
