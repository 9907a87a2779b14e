"""What the folds say together."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cfcore.arrays import Positions, Vector
from cfcore.evaluation.trials import FoldResult

TIE = 5e-4  # a smaller difference in RMSE does not show in three decimals


class Figure(NamedTuple):
    value: float
    spread: float  # the standard deviation over the folds; NaN where that means nothing


def overall(folds: Sequence[FoldResult], measure: str) -> Figure:
    """The measure over all tested ratings (or all ranked users), as if they were one test set.

    A plain mean of the folds' RMSEs would not do: under leave-one-out each is |error|, and their mean is the MAE.
    """
    weight = "ranked_users" if measure in ("precision", "recall", "ndcg") else "tested"
    counted = [fold.scores for fold in folds if fold.scores[weight]]
    if not counted:
        return Figure(np.nan, np.nan)
    values, weights = (np.array([scores[name] for scores in counted]) for name in (measure, weight))
    power = 2 if measure.endswith("rmse") else 1
    has_spread = len(counted) > 1 and any(scores["tested"] > 1 for scores in counted)
    value = np.average(values**power, weights=weights) ** (1 / power)
    return Figure(float(value), float(values.std(ddof=1)) if has_spread else np.nan)


def seconds_per_fold(folds: Sequence[FoldResult]) -> float:
    """The median, which one slow fold on a busy machine does not move."""
    return float(np.median([fold.scores["seconds"] for fold in folds]))


def rmse_by_band(folds: Sequence[FoldResult], side: str) -> tuple[Positions, Vector]:
    """For each of COUNT_BANDS: how many ratings were tested, and their RMSE, which is NaN if there were none."""
    tested, squared_error = np.sum([fold.bands[side] for fold in folds], axis=0)
    return tested.astype(int), np.sqrt(squared_error / np.where(tested > 0, tested, np.nan))


class Duel(NamedTuple):
    """Two methods on the same folds."""

    winner: int | None  # 0 or 1; None for a tie
    margin: float  # in RMSE
    folds_won: int
    folds: int
    clear: bool  # the folds' differences are, on average, over two standard errors from 0


def duel(first: Sequence[FoldResult], second: Sequence[FoldResult]) -> Duel:
    """Compared fold by fold: a hard fold is hard for both, so the difference varies less than either error does."""
    lead = overall(second, "rmse").value - overall(first, "rmse").value
    leads = np.sign(lead) * np.array([b.scores["rmse"] - a.scores["rmse"] for a, b in zip(first, second, strict=True)])
    clear = len(leads) > 1 and leads.mean() > 2 * leads.std(ddof=1) / np.sqrt(len(leads))
    return Duel(None if abs(lead) < TIE else int(lead < 0), abs(lead), int((leads > 0).sum()), len(leads), bool(clear))
