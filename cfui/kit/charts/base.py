"""Drawing a chart from a spec that is built once. Names are only ever values in the data, never fields or code."""

from __future__ import annotations

import importlib
import json
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, ParamSpec

import numpy as np
import pyarrow as pa
import streamlit as st

from cfui import palette
from cfui.locale import LANGUAGE, translated

Arguments = ParamSpec("Arguments")

LEAST_SPAN = 0.02  # of an axis: the pages' numbers have two decimals, so a chart shows little that is finer

_SHARED = {
    "data": {"name": "rows"},
    "padding": {"left": 2, "right": 2, "top": 4, "bottom": 2},
    "config": {
        "text": {"color": palette.INK, "fontSize": 13},
        "title": {"offset": 8},
        # A description and a tooltip for every mark take as long as drawing it. Marks that need a tooltip name it.
        "mark": {"aria": False, "tooltip": False},
        "axis": {"titlePadding": 4, "labelPadding": 4},
        "axisX": {"titlePadding": 4, "labelPadding": 4},
        "axisY": {"titlePadding": 4, "labelPadding": 4},
        "legend": {"orient": "bottom", "labelFontSize": 12, "padding": 0, "offset": 6},
    },
}


class _Altair:
    """Altair, imported at first use: that takes a third of a second, and the first page has no chart."""

    def __getattr__(self, name: str) -> Any:
        return getattr(importlib.import_module("altair"), name)


alt = _Altair()


def built_once(build: Callable[Arguments, Any]) -> Callable[Arguments, str]:
    """Turns a function that returns an Altair chart with no data into one that returns its cached spec.

    Keep its arguments to a few fixed values. A spec that stays the same is only updated in the browser, not redrawn.
    """

    @cache
    def spec(language: object, *arguments: Any, **keywords: Any) -> str:
        chart = build(*arguments, **keywords).to_dict(validate=False)
        for part in [chart, *chart.get("layer", [])]:
            part.pop("data", None)
        return json.dumps(translated(chart) | _SHARED)

    return lambda *arguments, **keywords: spec(LANGUAGE.get(), *arguments, **keywords)


def draw(spec: str, description: str, height: int = 260, **columns: Sequence[Any] | np.ndarray) -> None:
    """Send the spec with new data, a column to a keyword. NaN becomes "no value"."""
    data = pa.table({name: pa.array(translated(values), from_pandas=True) for name, values in columns.items()})
    st.vega_lite_chart(
        spec=json.loads(spec) | {"datasets": {"rows": data}},
        width="stretch",
        height=height,
        alt=translated(description),
    )


def extent(values: Sequence[float] | np.ndarray) -> tuple[float, float]:
    """What an axis that scales itself must cover. Fitted to equal values, it would blow their rounding noise up."""
    drawn = [float(value) for value in values if value == value] or [0.0]  # NaN is a gap
    low, high = min(drawn), max(drawn)
    missing = max(max(LEAST_SPAN, 1e-6 * abs(high)) - (high - low), 0)
    below = min(missing / 2, low) if low >= 0 else missing / 2  # no negative axis for what is never negative
    return low - below, high + missing - below


def shorten(name: str, most: int = 16) -> str:
    return name if len(name) <= most else f"{name[: most - 1]}…"
