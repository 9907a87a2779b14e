"""Questions about a training run, each answered by running the engine's own solvers again."""

from dataclasses import dataclass, replace

import numpy as np

from cfcore.arrays import Matrix, Vector
from cfcore.methods.factors.als import ALS, Solve
from cfcore.methods.factors.model import MF
from cfcore.methods.factors.parameters import Factors, loss, predictions
from cfcore.methods.factors.replay import SETTLED, Moment, Replay
from cfcore.methods.factors.sgd import SGD, Update
from cfcore.ratings import Ratings

NUDGE = 0.01  # as a share of the largest factor
CONTOUR_LEVELS = (0.25, 0.5, 0.75, 1, 1.25)  # as shares of the way from the minimum to the highest point drawn


@dataclass(frozen=True)
class Landscape:
    """J as a function of one row's two factors, with everything else frozen: a bowl."""

    start: Vector
    minimum: Vector  # where ALS jumps
    sgd_step: Vector  # where one SGD update goes
    contours: list[Matrix]  # none if the bowl is a trough, with no single lowest point


def landscape(replay: Replay, moment: Moment, update: Solve | Update) -> Landscape:
    """For the row of the update that led to `moment`."""
    spec, ratings = replay.spec, replay.training.ratings
    by_item = isinstance(update, Solve) and update.side == "item"
    factors = update.before if isinstance(update, Update) else replay.factors_at(moment)
    mine = (ratings.columns if by_item else ratings.rows) == update.row
    rows, columns = ratings.rows[mine], ratings.columns[mine]
    own, fixed = (factors.Q[update.row], factors.P[rows]) if by_item else (factors.P[update.row], factors.Q[columns])
    start = own if isinstance(update, Update) else update.before[: spec.factors]

    # Whatever else enters the predictions is frozen, so take it off the ratings. A plain one-row problem is left.
    targets = ratings.values[mine] - predictions(spec, ratings, factors, rows, columns) + fixed @ own
    count = len(targets)
    alone = Ratings(
        ("",), ("",) * count, np.zeros(count, np.int32), np.arange(count, dtype=np.int32), targets, ratings.scale
    )
    plain = replace(spec, biases=None, implicit=None, order="rows")
    before = Factors(np.array([start]), fixed, fixed[:0], np.zeros(1), np.zeros(count), 0.0)
    jumped, stepped = before.copy(), before.copy()
    ALS(plain, alone).advance(jumped, 0, 1)
    SGD(plain, alone).advance(stepped, 0, 1)
    solve = ALS(plain, alone).describe(before, jumped, 0)
    sgd_step = update.after.P[update.row] if isinstance(update, Update) else stepped.P[0]
    return Landscape(start, solve.after, sgd_step, _contours(solve, sgd_step) if solve.unique else [])


def _contours(solve: Solve, sgd_step: Vector) -> list[Matrix]:
    """J rises by dᵀ(QᵀQ + λI)d at a distance d from the minimum, so its contours are ellipses."""
    curvatures, axes = np.linalg.eigh(solve.gram)
    radius = np.sqrt(max(1e-6, *(d @ solve.gram @ d for d in (solve.before - solve.after, sgd_step - solve.after))))
    angles = np.linspace(0, 2 * np.pi, 20, endpoint=False)
    ellipse = np.column_stack([np.cos(angles), np.sin(angles)]) / np.sqrt(np.maximum(curvatures, 1e-12)) @ axes.T
    return [solve.after + level * radius * ellipse for level in CONTOUR_LEVELS]


def valley_floor(replay: Replay, most_iterations: int = 200) -> float | None:
    """J at the local minimum that a run is heading for: ALS goes on from its end. None if that is out of reach."""
    ratings, factors = replay.training.ratings, replay.factors_at(replay.end)
    # From a start such as all ones, both solvers get stuck on a saddle, which is no minimum. A nudge tips ALS off it.
    factors.Q[:] += np.random.RandomState(0).normal(0, NUDGE * max(np.abs(factors.Q).max(), 1), factors.Q.shape)
    solver, objective = ALS(replay.spec, ratings), loss(replay.spec, ratings, factors).objective
    for step in range(most_iterations):
        solver.advance(factors, step, solver.updates_per_step)
        earlier, objective = objective, loss(replay.spec, ratings, factors).objective
        if earlier - objective <= SETTLED * objective + 1e-12:
            return min(objective, replay.losses[-1].objective)
    return None


def solved_in_reverse(spec: MF, ratings: Ratings, start: Factors) -> Matrix:
    """P after ALS's first half-iteration, with the users taken from last to first."""
    last = len(ratings.users) - 1
    upside_down = Ratings.from_cells(
        ratings.users[::-1], ratings.items, last - ratings.rows, ratings.columns, ratings.values
    )
    return Replay(spec, upside_down, (start.P[::-1], start.Q)).factors_at(Moment(0, last + 1)).P[::-1]


def rmse_against(expected: Matrix, predicted: Matrix) -> float:
    """Over the cells in which `expected` is not NaN; NaN if there is none."""
    errors = (expected - predicted)[~np.isnan(expected)]
    return float(np.sqrt((errors**2).mean())) if len(errors) else float("nan")
