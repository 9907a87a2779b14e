"""Alternating least squares: solve every user with Q frozen, then every item with P frozen.

Written for users. The item half is the same code on the transposed matrix.
"""

from dataclasses import dataclass

import numpy as np

from cfcore.arrays import Matrix, Positions, Vector
from cfcore.fast.compiler import InPlaceKernel, helper
from cfcore.fast.ridge import Problem, Room, least_norm, rated_by, ridge, solve_all, spelled_out
from cfcore.methods.factors.parameters import Factors, penalty_weights
from cfcore.methods.factors.settings import MFSettings
from cfcore.ratings import Ratings


@helper
def solve_user(u: int, problem: Problem, P: Matrix, room: Room) -> None:
    """p_u = (QᵀQ + λI)⁻¹ Qᵀr, where Q holds only the rated items' factors."""
    items, r = rated_by(problem, u)
    Q, reg, weight = problem.Q, problem.reg, problem.weights[u]  # λ counts `weight` times
    ridge(Q, items, r, reg, weight, out=P[u], room=room)


@InPlaceKernel
def solve_users(problem: Problem, first: int, last: int, P: Matrix, room: Room) -> None:
    """No user reads another's answer, so any order, or many at once, will do."""
    for u in range(first, last):
        solve_user(u, problem, P, room)


def without_biases(spec: MFSettings, ratings: Ratings, factors: Factors) -> tuple[Vector, Matrix, Vector]:
    """r, Q and each factor's λ: p_u · q_i is fitted to the ratings themselves."""
    return ratings.values.copy(), factors.Q, np.full(spec.factors, float(spec.reg))


def with_fixed_biases(spec: MFSettings, ratings: Ratings, factors: Factors) -> tuple[Vector, Matrix, Vector]:
    """r, Q and each factor's λ: p_u · q_i is fitted to what μ + β_u + β_i leaves over."""
    r = ratings.values - factors.offset - factors.user_bias[ratings.rows] - factors.item_bias[ratings.columns]
    return r, factors.Q, np.full(spec.factors, float(spec.reg))


def with_learned_biases(spec: MFSettings, ratings: Ratings, factors: Factors) -> tuple[Vector, Matrix, Vector]:
    """r, Q and each factor's λ: β_u is one more factor, whose partner in Q is always 1."""
    r = ratings.values - (factors.offset + factors.item_bias).take(ratings.columns)
    Q = np.column_stack([factors.Q, np.ones(len(factors.Q))])
    return r, Q, np.array([spec.reg] * spec.factors + [spec.bias_reg], dtype=float)


POSINGS = {None: without_biases, "fixed": with_fixed_biases, "learned": with_learned_biases}


def pose(spec: MFSettings, ratings: Ratings, factors: Factors) -> Problem:
    r, Q, reg = POSINGS[spec.biases](spec, ratings, factors)
    return Problem(ratings.starts, ratings.columns, r, Q, reg, penalty_weights(spec, ratings.user_counts))


def solve_half(spec: MFSettings, ratings: Ratings, factors: Factors, user_count: int) -> None:
    """Replace the first users' p_u, and β_u if it is learned, with the best for Q as it is."""
    solutions = solve_all(solve_users, pose(spec, ratings, factors), user_count, len(ratings))
    factors.P[:user_count] = solutions[:, : spec.factors]
    if spec.biases == "learned":
        factors.user_bias[:user_count] = solutions[:, -1]


@dataclass(frozen=True)
class Solve:
    """One row's solve, as it happened. With learned biases, the last entry of each vector is the bias."""

    side: str  # "user" (Q is frozen) or "item" (P is frozen)
    row: int
    partners: Positions
    fixed: Matrix  # the partners' rows of the frozen matrix
    targets: Vector  # their ratings, less the frozen bias terms
    reg: Vector
    gram: Matrix  # QᵀQ + λI
    moment: Vector  # Qᵀr
    before: Vector
    after: Vector
    unique: bool

    def gradient(self, p: Vector) -> Vector:
        """∂J/∂p = −2Qᵀ(r − Qp) + 2λp."""
        return -2 * self.fixed.T @ (self.targets - self.fixed @ p) + 2 * self.reg * p


class ALS:
    """An iteration is one update for each user, then one for each item."""

    def __init__(self, spec: MFSettings, ratings: Ratings) -> None:
        self.spec, self.ratings = spec, ratings
        self.updates_per_step = sum(ratings.shape)

    def for_speed(self, factors: Factors) -> Factors:
        return factors.copy()  # a solve needs all its digits

    def advance(self, factors: Factors, step: int, updates: int) -> None:
        """The first `updates` solves of an iteration: the users, then the items as the users of the transpose."""
        user_count = len(self.ratings.users)
        solve_half(self.spec, self.ratings, factors, min(updates, user_count))
        if updates > user_count:
            solve_half(self.spec, self.ratings.T, factors.T, updates - user_count)

    def update_at(self, start: Factors, step: int, update: int) -> Solve:
        self.advance(before := start.copy(), step, update)
        self.advance(after := start.copy(), step, update + 1)
        return self.describe(before, after, update)

    def describe(self, before: Factors, after: Factors, update: int) -> Solve:
        """The solve numbered `update` (from 0) within an iteration, given the factors on either side of it."""
        side, row, ratings = "user", update, self.ratings
        if update >= len(ratings.users):
            side, row, ratings, before, after = "item", update - len(ratings.users), ratings.T, before.T, after.T
        Q, r, reg = spelled_out(pose(self.spec, ratings, before), row)
        return Solve(
            side=side,
            row=row,
            partners=ratings.columns[ratings.span(row)],
            fixed=Q,
            targets=r,
            reg=reg,
            gram=Q.T @ Q + np.diag(reg),
            moment=Q.T @ r,
            before=np.append(before.P[row], before.user_bias[row])[: len(reg)],
            after=np.append(after.P[row], after.user_bias[row])[: len(reg)],
            unique=least_norm(Q, r, reg)[1],
        )
