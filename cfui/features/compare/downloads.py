"""A run's results as tables to download. Each holds the numbers that its tab shows."""

from collections.abc import Sequence

import pandas as pd

from cfcore.evaluation.summary import overall, rmse_by_band
from cfui.features.compare.results import BANDS
from cfui.features.compare.runs import Run

_POOLED = ("rmse", "mae", "coverage", "training_rmse", "precision", "recall", "ndcg")


def by_fold(run: Run) -> pd.DataFrame:
    """A row for each trial and fold, with the figures over all its folds, and all that it takes to repeat it."""
    rows = []
    for name, folds in run.outcomes()[0].items():
        pooled = {f"pooled_{each}": overall(folds, each).value for each in _POOLED if each in folds[0].scores}
        rows += [
            {"method": name, "fold": number, **fold.scores, **pooled, "settings": repr(run.trials[name])}
            for number, fold in enumerate(folds)
        ]
    return pd.DataFrame(rows)


def sweep(method: str, setting: str, run: Run) -> pd.DataFrame:
    """A sweep's trials are named by their value of the setting."""
    table = by_fold(run)
    if table.empty:
        return table
    table.insert(1, "setting", setting)
    table.insert(2, "value", table["method"].astype(float))
    return table.assign(method=method)


def by_count(charted: Sequence[str], run: Run) -> pd.DataFrame:
    rows = [
        (name, side, band, tested, rmse)
        for name, folds in run.outcomes()[0].items()
        if name in charted
        for side in ("user", "item")
        for band, tested, rmse in zip(BANDS, *rmse_by_band(folds, side), strict=True)
        if tested
    ]
    return pd.DataFrame(rows, columns=["method", "side", "training_ratings", "tested", "rmse"])
