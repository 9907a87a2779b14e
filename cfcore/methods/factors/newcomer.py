"""Folding in: a user who was not in the training data gets one ALS solve, with Q frozen."""

from dataclasses import dataclass

import numpy as np

from cfcore.arrays import Mask, Matrix, Positions, Vector
from cfcore.errors import SettingError
from cfcore.fast.ridge import influence, solve_all, spelled_out
from cfcore.messages import say
from cfcore.methods.factors.als import pose, solve_users
from cfcore.methods.factors.parameters import Factors
from cfcore.methods.factors.settings import MFSettings
from cfcore.ratings import Ratings


@dataclass(frozen=True)
class Newcomer:
    """r̂ = baseline + what, for every item. Item i's `what` is (Q[i] @ influence) · targets, a term for each rating."""

    p: Vector
    bias: float  # β_u
    targets: Vector  # each rating, less the biases that the solve held frozen
    influence: Matrix  # p = influence @ targets
    baseline: Vector
    what: Vector
    fallback: Mask


def solve_newcomer(spec: MFSettings, ratings: Ratings, model: Factors, columns: Positions, values: Vector) -> Newcomer:
    if not spec.folds_in:
        raise SettingError(say("Folding in needs implicit=None: SVD++ has no closed form for a new user."))
    columns, values = np.array(columns, dtype=np.int32), np.array(values, dtype=np.float64)
    alone = Ratings(("",), ratings.items, np.zeros_like(columns), columns, values, ratings.scale)
    bias = float(values.mean() - ratings.mean) if spec.biases == "fixed" and len(values) else 0.0
    problem = pose(spec, alone, model._replace(user_bias=np.array([bias])))
    (solution,) = solve_all(solve_users, problem, 1, len(ratings))
    p, bias = solution[: spec.factors], float(solution[-1]) if spec.biases == "learned" else bias
    Q, targets, reg = spelled_out(problem, 0)
    fallback = (ratings.item_counts == 0) | (len(values) == 0)
    baseline = np.where(fallback, ratings.mean, model.offset) + bias + model.item_bias
    return Newcomer(p, bias, targets, influence(Q, reg)[: spec.factors], baseline, model.Q @ p, fallback)
