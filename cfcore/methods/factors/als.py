"""Alternating least squares: solve every user with Q frozen, then every item with P frozen.

Written for users. The item half is the same code on the transposed matrix.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from cfcore.arrays import Mask, Matrix, Positions, Vector
from cfcore.fast.compiler import Kernel, helper, on_all_cores
from cfcore.methods.factors.parameters import Factors, penalty_weights
from cfcore.ratings import Ratings

if TYPE_CHECKING:
    from cfcore.methods.factors.model import MF

SINGULAR = 1e-7  # a pivot this small, next to its diagonal entry, is left to the slower and safer least_norm
SPARE_ROWS = 4  # one for r, and three that dot_products may read past the end


class Problem(NamedTuple):
    """One half of an iteration: a least-squares problem for each row."""

    starts: Positions
    columns: Positions
    ratings: Vector
    fixed: Matrix  # Q, with a column of ones if biases are learned
    row_offsets: Vector  # the frozen bias terms, which come off each rating
    column_offsets: Vector
    reg: Vector  # λ for each column of `fixed`
    row_weights: Vector  # what multiplies a row's λ


@helper
def gather(problem: Problem, row: int, data: Matrix) -> int:
    """Fill `data` with [Q | r]ᵀ, a column a rating. Q holds only the rated items' factors. Returns their number."""
    first, count, size = problem.starts[row], problem.starts[row + 1] - problem.starts[row], len(problem.reg)
    for n in range(count):
        column = problem.columns[first + n]
        for k in range(size):
            data[k, n] = problem.fixed[column, k]
        data[size, n] = problem.ratings[first + n] - problem.row_offsets[row] - problem.column_offsets[column]
    return count


@helper
def dot_products(data: Matrix, rows: int, length: int, system: Matrix) -> None:
    """system[a, b] = data[a, :length] · data[b, :length] for b ≤ a.

    Eight products are summed at once, so that each number read is used several times. That needs some spare rows.
    """
    for a in range(0, rows, 2):
        for b in range(0, a + 2, 4):
            s0 = s1 = s2 = s3 = t0 = t1 = t2 = t3 = 0.0
            for n in range(length):
                x, y = data[a, n], data[a + 1, n]
                s0, t0 = s0 + x * data[b, n], t0 + y * data[b, n]
                s1, t1 = s1 + x * data[b + 1, n], t1 + y * data[b + 1, n]
                s2, t2 = s2 + x * data[b + 2, n], t2 + y * data[b + 2, n]
                s3, t3 = s3 + x * data[b + 3, n], t3 + y * data[b + 3, n]
            system[a, b], system[a, b + 1], system[a, b + 2], system[a, b + 3] = s0, s1, s2, s3
            system[a + 1, b], system[a + 1, b + 1], system[a + 1, b + 2], system[a + 1, b + 3] = t0, t1, t2, t3


@helper
def normal_equations(problem: Problem, row: int, data: Matrix, system: Matrix) -> None:
    """[Q | r]ᵀ[Q | r] holds both sides of (QᵀQ + λI) p = Qᵀr: the matrix, and Qᵀr as its last row."""
    size = len(problem.reg)
    dot_products(data, size + 1, gather(problem, row, data), system)
    for k in range(size):
        system[k, k] += problem.reg[k] * problem.row_weights[row]


@helper
def solve_system(system: Matrix, size: int, solution: Vector) -> bool:
    """Solve A p = b by Cholesky's A = LLᵀ, in place; row `size` of `system` is b. False if A is singular."""
    for j in range(size):
        pivot = system[j, j]
        for k in range(j):
            pivot -= system[j, k] ** 2
        if not pivot > SINGULAR * system[j, j]:
            return False
        system[j, j] = inverse = 1 / np.sqrt(pivot)
        for i in range(j + 1, size + 1):  # the extra row turns b into L⁻¹b on the way
            entry = system[i, j]
            for k in range(j):
                entry -= system[i, k] * system[j, k]
            system[i, j] = entry * inverse
    for j in range(size - 1, -1, -1):
        solution[j] = system[size, j] * system[j, j]
        for k in range(j):
            system[size, k] -= system[j, k] * solution[j]
    return True


@helper
def solve_short_row(
    problem: Problem, row: int, inverse_reg: Vector, data: Matrix, system: Matrix, solution: Vector
) -> bool:
    """With n ratings and more than n factors, the same p is Qᵀ(QQᵀ + λI)⁻¹ r, whose system is only n × n.

    A learned bias has a λ of its own, so each factor's λ is divided out of Q rather than added to the diagonal.
    """
    size = len(problem.reg)
    count = gather(problem, row, data)
    for a in range(count):
        for b in range(a + 1):
            entry = 0.0
            for k in range(size):
                entry += data[k, a] * data[k, b] * inverse_reg[k]
            system[a, b] = entry
        system[a, a] += problem.row_weights[row]
        system[count, a] = data[size, a]
    solved = solve_system(system, count, data[size])
    for k in range(size):
        entry = 0.0
        for a in range(count):
            entry += data[k, a] * data[size, a]
        solution[k] = entry * inverse_reg[k]
    return solved


@helper
def scratch(problem: Problem, longest: int) -> tuple[Matrix, Matrix]:
    """Room for the data and the system of a row with up to `longest` ratings."""
    rows = len(problem.reg) + SPARE_ROWS
    return np.zeros((rows, longest)), np.zeros((rows, rows))


@Kernel
def solve_rows(problem: Problem, first: int, last: int, longest: int, solutions: Matrix, solved: Mask) -> None:
    """p = (QᵀQ + λI)⁻¹ Qᵀr for each row. No row reads another's answer, so any order, or many at once, will do."""
    size = len(problem.reg)
    data, system = scratch(problem, longest)
    penalized = problem.reg.min() > SINGULAR
    inverse_reg = 1 / problem.reg if penalized else problem.reg
    for row in range(first, last):
        count = problem.starts[row + 1] - problem.starts[row]
        if penalized and count < 0.7 * size:
            solved[row] = solve_short_row(problem, row, inverse_reg, data, system, solutions[row])
        else:
            normal_equations(problem, row, data, system)
            solved[row] = solve_system(system, size, solutions[row])


def row_data(problem: Problem, row: int) -> tuple[Matrix, Vector, Vector]:
    """Q, r and the diagonal of λI for one row."""
    data = np.empty((len(problem.reg) + 1, problem.starts[row + 1] - problem.starts[row]))
    gather(problem, row, data)
    return data[:-1].T, data[-1], problem.reg * problem.row_weights[row]


def least_norm(problem: Problem, row: int) -> tuple[Vector, bool]:
    """Without a penalty many p may fit equally well. Returns the shortest, and whether it is the only one."""
    fixed, targets, reg = row_data(problem, row)
    stacked = np.vstack([fixed, np.diag(np.sqrt(reg))])
    solution, _, rank, _ = np.linalg.lstsq(stacked, np.append(targets, np.zeros(len(reg))), rcond=1e-10)
    return solution, bool(rank == len(reg))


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

    def __init__(self, spec: MF, ratings: Ratings) -> None:
        self.spec, self.ratings = spec, ratings
        self.updates_per_step = sum(ratings.shape)

    def advance(self, factors: Factors, step: int, updates: int) -> None:
        """Make the first `updates` solves of an iteration, in place. Every iteration is alike, whatever its `step`."""
        user_count = len(self.ratings.users)
        self.solve_half(factors, "user", min(updates, user_count))
        if updates > user_count:
            self.solve_half(factors, "item", updates - user_count)

    def solve_half(self, factors: Factors, side: str, row_count: int) -> None:
        problem, own, own_bias = self.pose(factors, side)
        solutions, solved = np.zeros((row_count, len(problem.reg))), np.zeros(row_count, dtype=bool)
        loop, size = solve_rows.for_size(len(self.ratings)), len(problem.reg)
        counts = np.diff(problem.starts[: row_count + 1])
        longest = int(counts.max(initial=0))
        work_before = np.append(0, np.cumsum((counts + 2 * np.minimum(counts, size)) * size))
        on_all_cores(lambda first, last: loop(problem, first, last, longest, solutions, solved), work_before)
        for row in np.flatnonzero(~solved & (counts > 0)).tolist():  # with no rating, the factors stay 0
            solutions[row], _ = least_norm(problem, row)
        own[:row_count] = solutions[:, : self.spec.factors]
        if self.spec.biases == "learned":
            own_bias[:row_count] = solutions[:, -1]

    def pose(self, factors: Factors, side: str) -> tuple[Problem, Matrix, Vector]:
        """The problem for one side, and the factors and biases that its solutions replace."""
        spec, users, items = self.spec, (factors.P, factors.user_bias), (factors.Q, factors.item_bias)
        ratings = self.ratings if side == "user" else self.ratings.T
        (own, own_bias), (fixed, fixed_bias) = (users, items) if side == "user" else (items, users)
        reg, row_offsets = np.full(spec.factors, float(spec.reg)), factors.offset + own_bias
        if spec.biases == "learned":  # a learned bias is one more factor, whose partner is always 1
            fixed, reg = np.column_stack([fixed, np.ones(len(fixed))]), np.append(reg, spec.bias_reg)
            row_offsets = np.full(len(own), factors.offset)
        weights = penalty_weights(spec, ratings.user_counts)
        problem = Problem(ratings.starts, ratings.columns, ratings.values, fixed, row_offsets, fixed_bias, reg, weights)
        return problem, own, own_bias

    def describe(self, before: Factors, after: Factors, update: int) -> Solve:
        """The solve numbered `update` (from 0) within an iteration, given the factors on either side of it."""
        user_count = len(self.ratings.users)
        side, row = ("user", update) if update < user_count else ("item", update - user_count)
        (problem, old, old_bias), (_, new, new_bias) = self.pose(before, side), self.pose(after, side)
        size = len(problem.reg)
        fixed, targets, reg = row_data(problem, row)
        data, system = scratch(problem, len(targets))
        normal_equations(problem, row, data, system)
        lower = np.tril(system[:size, :size])
        return Solve(
            side=side,
            row=row,
            partners=problem.columns[problem.starts[row] : problem.starts[row + 1]],
            fixed=fixed,
            targets=targets,
            reg=reg,
            gram=lower + np.tril(lower, -1).T,
            moment=system[size, :size],
            before=np.append(old[row], old_bias[row])[:size],
            after=np.append(new[row], new_bias[row])[:size],
            unique=least_norm(problem, row)[1],
        )
