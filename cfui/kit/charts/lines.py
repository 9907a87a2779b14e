"""Lines of one quantity against another."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from cfcore.arrays import Vector
from cfcore.messages import say
from cfui import palette
from cfui.kit.charts.base import alt, built_once, draw, extent

Numbers = Sequence[float] | Vector


@built_once
def _lines(title: str, x: str, y: str, x_scale: str, y_scale: str, legend: bool) -> Any:
    x_axis = alt.Axis(format="~f", tickMinStep=1 if x_scale == "count" else alt.Undefined, tickCount=6)
    x_type = "linear" if x_scale == "count" else x_scale
    base = alt.Chart().encode(
        alt.X("x:Q", title=x, scale=alt.Scale(type=x_type, zero=False, nice=False, padding=6), axis=x_axis),
        alt.Y("y:Q", title=y, scale=alt.Scale(type=y_scale, zero=False), axis=alt.Axis(format="~f", tickCount=5)),
    )
    key = alt.Legend(title=None, symbolType="stroke", symbolStrokeWidth=2.5, symbolSize=400) if legend else None
    color = alt.Color("series:N", sort=None, scale=alt.Scale(range=list(palette.SERIES)), legend=key)
    tips = ["series:N", alt.Tooltip("x:Q", title=x, format="~g"), alt.Tooltip("y:Q", title=y, format=".3f")]
    return alt.layer(
        alt.Chart().transform_sample(1).mark_rule(opacity=0).encode(y="low:Q", y2="high:Q"),
        base.transform_filter("!datum.marked")
        .mark_line(strokeWidth=2.5)
        .encode(color, alt.StrokeDash("series:N", sort=None, legend=key), tooltip=tips),
        base.transform_filter("datum.marked")
        .mark_point(size=110, filled=True, opacity=1, color=palette.WARNING)
        .encode(tooltip=tips),
    ).properties(title=title)


def lines(
    title: str,
    x: str,
    y: str,
    series: Mapping[str, tuple[Numbers, Numbers]],
    marked: tuple[float, float] | None = None,
    x_scale: str = "count",
    y_scale: str = "linear",
    height: int = 260,
) -> None:
    """`marked` is a dot for "you are here". The title and the axis names are fixed words, never users' text."""
    parts = [*series.items(), *([(next(iter(series)), ([marked[0]], [marked[1]]))] if marked else [])]
    names = [name for name, (xs, _) in parts for _ in range(len(xs))]
    heights = np.concatenate([ys for _, (_, ys) in parts], dtype=float)
    low, high = extent(heights)
    draw(
        _lines(title, x, y, x_scale, y_scale, len(series) > 1),
        say("{title}: {y} against {x}", title=title, y=y, x=x),
        height,
        series=names,
        x=np.concatenate([xs for _, (xs, _) in parts], dtype=float),
        y=heights,
        low=np.full(len(names), low),
        high=np.full(len(names), high),
        marked=np.arange(len(names)) >= len(names) - bool(marked),
    )
