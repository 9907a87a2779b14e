"""The Compare page's charts."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from cfcore.arrays import Vector
from cfcore.evaluation.summary import overall
from cfcore.evaluation.trials import FoldResult
from cfui import palette
from cfui.kit.charts.base import alt, built_once, draw

_RMSE = {"format": ".3f", "title": "RMSE"}


@built_once
def _errors() -> Any:
    base = alt.Chart().encode(
        alt.X(
            "rmse:Q", title="Test RMSE", scale=alt.Scale(zero=False, padding=10), axis=alt.Axis(tickCount=5, grid=True)
        ),
        alt.Y("method:N", title=None, sort=None, axis=alt.Axis(labelLimit=180, labelOverlap=False)),
        tooltip=["method:N", alt.Tooltip("rmse:Q", **_RMSE)],
    )
    return alt.layer(
        base.transform_filter("!datum.overall").mark_tick(color=palette.MEAN, size=16, thickness=1.5),
        base.transform_filter("datum.overall").mark_point(filled=True, size=70, opacity=1, color=palette.USER),
    ).properties(title="Error: all folds (dot), each fold (tick)")


def errors(finished: Mapping[str, Sequence[FoldResult]]) -> None:
    rows = [(name, overall(folds, "rmse").value, True) for name, folds in finished.items()]
    rows += [
        (name, fold.scores["rmse"], False)
        for name, folds in finished.items()
        for fold in folds
        if fold.scores["tested"] > 1  # one rating's error is no estimate of anything
    ]
    method, rmse, is_overall = zip(*rows, strict=True)
    draw(_errors(), "Test RMSE by method", 100 + 29 * len(finished), method=method, rmse=rmse, overall=is_overall)


@built_once
def _curves(title: str, x: str) -> Any:
    legend, scale = alt.Legend(title=None, columns=4), alt.Scale(range=list(palette.SERIES))
    base = alt.Chart().encode(
        alt.X("step:O", title=x, sort=None, axis=alt.Axis(labelAngle=0)),
        alt.Y("rmse:Q", title="RMSE", scale=alt.Scale(zero=False), axis=alt.Axis(tickCount=5)),
        alt.Color("series:N", sort=None, scale=scale, legend=legend),
        tooltip=["series:N", alt.Tooltip("step:O", title=x), alt.Tooltip("rmse:Q", **_RMSE)],
    )
    points = base.mark_point(filled=True, size=70, opacity=1).encode(alt.Shape("series:N", sort=None, legend=legend))
    return alt.layer(base.mark_line(strokeWidth=2), points).properties(title=title)


def curves(title: str, x: str, steps: Sequence[str], series: Mapping[str, Sequence[float] | Vector]) -> None:
    """RMSE over a few named steps, evenly spaced."""
    names = [name for name in series for _ in steps]
    rmse = np.concatenate(list(series.values()), dtype=float)
    draw(_curves(title, x), f"{title}: RMSE against {x}", 340, series=names, step=[*steps] * len(series), rmse=rmse)
