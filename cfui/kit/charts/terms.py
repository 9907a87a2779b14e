"""Charts of a prediction's terms: the waterfall, and a bar for each user or item."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from cfcore.arrays import Vector
from cfcore.messages import say
from cfcore.model import Explanation
from cfui import palette
from cfui.kit.charts.base import alt, built_once, draw, extent
from cfui.numbers import fixed
from cfui.worked.steps import term_label


@built_once
def _bars(title: str, axis: str) -> Any:
    base = alt.Chart().encode(
        alt.Y("name:N", sort=None, title=None, axis=alt.Axis(labelLimit=130, labelOverlap=True, labelFlush=False))
    )
    scale = alt.Scale(zero=False, padding=40, nice=False)
    bars = base.mark_bar().encode(
        alt.X("start:Q", title=axis, scale=scale, axis=alt.Axis(format="~f", tickCount=5)),
        alt.X2("end:Q"),
        alt.Color("color:N", scale=None),
        tooltip=["name:N", "value:N"],
    )
    labels = base.transform_calculate(right="max(datum.start, datum.end)").mark_text(align="left", dx=4)
    reach = alt.Chart().transform_sample(1).mark_rule(opacity=0).encode(x="low:Q", x2="high:Q")
    return alt.layer(bars, labels.encode(x="right:Q", text="label:N"), reach).properties(title=title)


def _spans(starts: Vector, ends: Vector) -> dict[str, Any]:
    """The columns that place the bars, and those that the axis must cover."""
    low, high = extent(np.append(starts, ends))
    return {"start": starts, "end": ends, "low": np.full(len(ends), low), "high": np.full(len(ends), high)}


def bars(title: str, axis: str, names: Sequence[str], values: Vector, color: str, start: float = 0.0) -> None:
    texts = [fixed(value) for value in values]
    draw(
        _bars(title, axis),
        title,
        min(100 + 24 * len(names), 460),
        name=names,
        **_spans(np.full(len(names), float(start)), start + values),
        color=[color] * len(names),
        value=texts,
        label=texts if len(names) <= 25 else [""] * len(names),
    )


def waterfall(why: Explanation) -> None:
    """Each term's bar begins where the one before ended."""
    values = np.array(list(why.terms.values()))
    ends, texts = np.cumsum(values), [fixed(value, 3) for value in (*values, why.prediction)]
    draw(
        _bars(say("From the terms to the prediction"), say("Rating")),
        say("A waterfall of the prediction's terms"),
        240,
        name=[*(term_label(term) for term in why.terms), say("prediction")],
        **_spans(np.append(ends - values, 0), np.append(ends, why.prediction)),
        color=[*(palette.of_term(term) for term in why.terms), palette.ACCENT],
        value=texts,
        label=texts,
    )
