"""A run's results as tables to download. Each holds the numbers that its tab shows."""

from collections.abc import Sequence

import pandas as pd

from cfcore.evaluation.summary import pooled, rmse_in_tested_bands
from cfui.features.compare.results import BANDS
from cfui.features.compare.runs import Run
from cfui.locale import translated


def by_fold(run: Run) -> pd.DataFrame:
    """A row for each trial and fold, with the figures over all its folds, and all that it takes to repeat it."""
    rows = []
    for trial, folds in run.outcomes()[0].items():
        label, settings = translated(run.labels[trial]), repr(run.trials[trial])
        together = {f"pooled_{measure}": value for measure, value in pooled(folds).items()}
        rows += [
            {"method": label, "fold": number, **fold.scores, **together, "settings": settings}
            for number, fold in enumerate(folds)
        ]
    return pd.DataFrame(rows)


def sweep(method: str, setting: str, run: Run) -> pd.DataFrame:
    """`method` and `setting` are labels. A sweep's trials are labelled with their value of the setting."""
    table = by_fold(run)
    if table.empty:
        return table
    table.insert(1, "setting", translated(setting))
    table.insert(2, "value", table["method"].astype(float))
    return table.assign(method=translated(method))


def by_count(charted: Sequence[str], run: Run) -> pd.DataFrame:
    rows = [
        (translated(run.labels[trial]), side, BANDS[band], tested, rmse)
        for trial, folds in run.outcomes()[0].items()
        if trial in charted
        for side in ("user", "item")
        for band, tested, rmse in zip(*rmse_in_tested_bands(folds, side), strict=True)
    ]
    return pd.DataFrame(rows, columns=["method", "side", "training_ratings", "tested", "rmse"])
