"""Ridge regression, p = (QᵀQ + λI)⁻¹ Qᵀr, thousands of times over and without asking for memory each time."""

from typing import NamedTuple

import numpy as np

from cfcore.arrays import Matrix, Positions, Vector
from cfcore.fast.compiler import Kernel, helper, on_all_cores

SINGULAR = 1e-7  # a pivot this small, next to its diagonal entry, is left to the slower and safer least_norm
NEGLIGIBLE = 1e-10  # a singular value this small, next to the largest, counts as 0
SPARE_ROWS = 4  # one for r, and three that _dot_products may read past the end


class Problem(NamedTuple):
    """A ridge regression for each user, all on rows of one matrix."""

    starts: Positions  # user u's items and targets run from starts[u] to starts[u + 1]
    items: Positions
    targets: Vector
    Q: Matrix
    reg: Vector  # λ for each column of Q
    weights: Vector  # how many times each user's λ counts


class Room(NamedTuple):
    """Scratch space for one thread."""

    data: Matrix
    system: Matrix
    inverse_reg: Vector  # 1/λ; empty if some λ is all but 0


@helper
def rated_by(problem: Problem, u: int) -> tuple[Positions, Vector]:
    first, last = problem.starts[u], problem.starts[u + 1]
    return problem.items[first:last], problem.targets[first:last]


@helper
def ridge(Q: Matrix, items: Positions, r: Vector, reg: Vector, weight: float, out: Vector, room: Room) -> None:
    """out = (QᵀQ + λI)⁻¹ Qᵀr over Q[items], with λ = weight × reg. If that is singular, out[0] is NaN."""
    data, system, size, count = room.data, room.system, len(reg), len(items)
    _gather(Q, items, r, data)
    if len(room.inverse_reg) > 0 and count < 0.7 * size:
        solved = _solve_dual(data, count, room.inverse_reg, weight, system, out)
    else:
        _dot_products(data, size + 1, count, system)  # [Q | r]ᵀ[Q | r] holds QᵀQ, and Qᵀr as its last row
        for k in range(size):
            system[k, k] += reg[k] * weight
        solved = _cholesky_solve(system, size, out)
    if not solved:
        out[0] = np.nan


def solve_all(kernel: Kernel, problem: Problem, user_count: int, ratings_count: int) -> Matrix:
    """The first users' solutions, from kernel(problem, first, last, P, room) on every core."""
    size, counts = len(problem.reg), np.diff(problem.starts[: user_count + 1])
    loop, P = kernel.for_size(ratings_count), np.zeros((user_count, size))
    inverse_reg = 1 / problem.reg if problem.reg.min() > SINGULAR else np.zeros(0)

    def job(first: int, last: int) -> None:
        rows, longest = size + SPARE_ROWS, counts[first:last].max(initial=0)
        loop(problem, first, last, P, Room(np.zeros((rows, longest)), np.zeros((rows, rows)), inverse_reg))

    on_all_cores(job, np.append(0, np.cumsum((counts + 2 * np.minimum(counts, size)) * size)))
    for u in np.flatnonzero(np.isnan(P[:, 0])).tolist():
        P[u] = least_norm(*spelled_out(problem, u))[0] if counts[u] else 0
    return P


def spelled_out(problem: Problem, u: int) -> tuple[Matrix, Vector, Vector]:
    """One user's Q, r and diagonal of λI."""
    items, r = rated_by(problem, u)
    return problem.Q[items], r, problem.reg * problem.weights[u]


def least_norm(Q: Matrix, r: Vector, reg: Vector) -> tuple[Vector, bool]:
    """Without a penalty many p may fit equally well. Returns the shortest, and whether it is the only one."""
    p, _, rank, _ = np.linalg.lstsq(_stacked(Q, reg), np.append(r, np.zeros(len(reg))), rcond=NEGLIGIBLE)
    return p, bool(rank == len(reg))


def influence(Q: Matrix, reg: Vector) -> Matrix:
    """(QᵀQ + λI)⁻¹ Qᵀ, which turns r into p: into the shortest p, if there are many."""
    return np.linalg.pinv(_stacked(Q, reg), NEGLIGIBLE)[:, : len(Q)]


def _stacked(Q: Matrix, reg: Vector) -> Matrix:
    """A penalty is the same as one more rating of 0 for each factor."""
    return np.vstack([Q, np.diag(np.sqrt(reg))])


@helper
def _gather(Q: Matrix, items: Positions, r: Vector, data: Matrix) -> None:
    """Fill `data` with [Q | r]ᵀ, a column a rating."""
    size = Q.shape[1]
    for n in range(len(items)):
        item = items[n]
        for k in range(size):
            data[k, n] = Q[item, k]
        data[size, n] = r[n]


@helper
def _solve_dual(data: Matrix, count: int, inverse_reg: Vector, weight: float, system: Matrix, out: Vector) -> bool:
    """With n ratings and more than n factors, the same p is Qᵀ(QQᵀ + λI)⁻¹ r, whose system is only n × n.

    A learned bias has a λ of its own, so each factor's λ is divided out of Q rather than added to the diagonal.
    """
    size = len(inverse_reg)
    for a in range(count):
        for b in range(a + 1):
            entry = 0.0
            for k in range(size):
                entry += data[k, a] * data[k, b] * inverse_reg[k]
            system[a, b] = entry
        system[a, a] += weight
        system[count, a] = data[size, a]
    solved = _cholesky_solve(system, count, data[size])
    for k in range(size):
        entry = 0.0
        for a in range(count):
            entry += data[k, a] * data[size, a]
        out[k] = entry * inverse_reg[k]
    return solved


@helper
def _dot_products(data: Matrix, rows: int, length: int, system: Matrix) -> None:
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
def _cholesky_solve(system: Matrix, size: int, solution: Vector) -> bool:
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
