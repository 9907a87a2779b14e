"""Measures of what a change did to a factor model."""

import numpy as np

from cfcore.arrays import Matrix, Positions, Vector
from cfcore.methods.factors.model import MFModel
from cfcore.methods.factors.replay import Moment, Replay
from cfcore.ratings import Ratings

ROUNDING = 1e-12  # a smaller difference is no change


def largest_difference(old: Matrix, new: Matrix) -> float:
    return float(np.abs(old - new).max())


def changed_rows(old: Matrix, new: Matrix) -> Positions:
    return np.flatnonzero(np.abs(old - new).max(axis=1) > ROUNDING)


def mean_of_blanks(model: MFModel, ratings: Ratings) -> float:
    """The mean unclipped prediction for the cells that are blank in `ratings`."""
    return float(model.estimate_all().values[np.isnan(ratings.to_matrix())].mean())


def objective_by_update(replay: Replay) -> Vector:
    """J at the start and after each single update. Every moment is made again, so this is for short runs."""
    updates = replay.end.step * replay.updates_per_step + replay.end.update
    moments = (replay.move(Moment(0), count) for count in range(updates + 1))
    return np.array([replay.training.loss(replay.factors_at(moment)).objective for moment in moments])
