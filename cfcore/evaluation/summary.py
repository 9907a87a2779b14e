"""What the folds say together."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from cfcore.arrays import Positions, Vector
from cfcore.evaluation.trials import FoldResult

TIE = 5e-4  # a smaller difference in RMSE does not show in three decimals
LIST_MEASURES = ("precision", "recall", "ndcg")  # higher is better


class Figure(NamedTuple):
    value: float
    spread: float  # the standard deviation over the folds; NaN where that means nothing


def overall(folds: Sequence[FoldResult], measure: str) -> Figure:
    """The measure over all tested ratings (or all ranked users), as if they were one test set.

    A plain mean of the folds' RMSEs would not do: under leave-one-out each is |error|, and their mean is the MAE.
    """
    weight = "ranked_users" if measure in LIST_MEASURES else "tested"
    counted = [fold.scores for fold in folds if fold.scores[weight]]
    if not counted:
        return Figure(np.nan, np.nan)
    values, weights = (np.array([scores[name] for scores in counted]) for name in (measure, weight))
    power = 2 if measure.endswith("rmse") else 1
    has_spread = len(counted) > 1 and any(scores["tested"] > 1 for scores in counted)
    value = np.average(values**power, weights=weights) ** (1 / power)
    return Figure(float(value), float(values.std(ddof=1)) if has_spread else np.nan)


def pooled(folds: Sequence[FoldResult]) -> dict[str, float]:
    """Every measure that was taken, over all the folds."""
    measures = ("rmse", "mae", "coverage", "training_rmse", *LIST_MEASURES)
    return {measure: overall(folds, measure).value for measure in measures if measure in folds[0].scores}


def rmse_of_each_fold(folds: Sequence[FoldResult]) -> list[float]:
    """Of those that tested several ratings: one rating's error is no estimate of anything."""
    return [fold.scores["rmse"] for fold in folds if fold.scores["tested"] > 1]


class Leaders(NamedTuple):
    best: str | None  # None if no trial has the measure
    tied: list[str]  # the best, and all that a reader cannot tell from it


def leaders(trials: Mapping[str, Sequence[FoldResult]], measure: str, written: Callable[[float], str]) -> Leaders:
    """The trials with the lowest error, or with the best lists. Values that are `written` alike tie."""
    values = {trial: overall(folds, measure).value for trial, folds in trials.items()}
    values = {trial: value for trial, value in values.items() if not np.isnan(value)}
    if not values:
        return Leaders(None, [])
    best = (max if measure in (*LIST_MEASURES, "coverage") else min)(values, key=values.__getitem__)
    return Leaders(best, [trial for trial, value in values.items() if written(value) == written(values[best])])


def seconds_per_fold(folds: Sequence[FoldResult]) -> float:
    """The median, which one slow fold on a busy machine does not move."""
    return float(np.median([fold.scores["seconds"] for fold in folds]))


def rmse_by_band(folds: Sequence[FoldResult], side: str) -> tuple[Positions, Vector]:
    """For each of COUNT_BANDS: how many ratings were tested, and their RMSE, which is NaN if there were none."""
    tested, squared_error = np.sum([fold.bands[side] for fold in folds], axis=0)
    return tested.astype(int), np.sqrt(squared_error / np.where(tested > 0, tested, np.nan))


class BandErrors(NamedTuple):
    bands: Positions  # places in COUNT_BANDS
    tested: Positions
    rmse: Vector


def rmse_in_tested_bands(folds: Sequence[FoldResult], side: str) -> BandErrors:
    tested, rmse = rmse_by_band(folds, side)
    bands = np.flatnonzero(tested)
    return BandErrors(bands, tested[bands], rmse[bands])


class Duel(NamedTuple):
    """Two methods on the same folds."""

    winner: int | None  # 0 or 1; None for a tie
    margin: float  # in RMSE
    folds_won: int
    folds: int
    clear: bool  # the folds' differences are, on average, over two standard errors from 0


def duel(first: Sequence[FoldResult], second: Sequence[FoldResult]) -> Duel:
    """Compared fold by fold: a hard fold is hard for both, so the difference varies less than either error does."""
    first, second = first[: len(second)], second[: len(first)]  # only the folds that both have finished
    lead = overall(second, "rmse").value - overall(first, "rmse").value
    leads = np.sign(lead) * np.array([b.scores["rmse"] - a.scores["rmse"] for a, b in zip(first, second, strict=True)])
    clear = len(leads) > 1 and leads.mean() > 2 * leads.std(ddof=1) / np.sqrt(len(leads))
    return Duel(None if abs(lead) < TIE else int(lead < 0), abs(lead), int((leads > 0).sum()), len(leads), bool(clear))
