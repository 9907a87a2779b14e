"""Points, arrows and curves in the plane of two factors: the map, the loss contours and SVD++'s pull."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from cfcore.arrays import Matrix, Vector
from cfcore.messages import say
from cfui import palette
from cfui.kit.charts.base import alt, built_once, draw, extent, shorten
from cfui.kit.charts.labels import label_offsets, pixels_of
from cfui.locale import translated


@dataclass(frozen=True)
class Kind:
    """An entry of the legend."""

    name: str
    color: str
    shape: str = "circle"


USERS, ITEMS = Kind(say("users"), palette.USER), Kind(say("items"), palette.ITEM, "square")


def axis_title(number: int, projected: bool) -> str:
    return say("Direction {number}", number=number) if projected else say("Factor {number}", number=number)


@built_once
def _plane(title: str, projected: bool, flat: bool, kinds: tuple[Kind, ...]) -> Any:
    scale, ticks = alt.Scale(zero=False, nice=False, padding=26), alt.Axis(format="~f", tickCount=5, grid=True)
    base = alt.Chart().encode(
        alt.X("x:Q", title=axis_title(1, projected), scale=scale, axis=ticks),
        alt.Y("y:Q", title=axis_title(2, projected), scale=scale, axis=None if flat else ticks),
    )
    names, legend = [kind.name for kind in kinds], alt.Legend(title=None, columnPadding=8)
    color = alt.Color("kind:N", scale=alt.Scale(domain=names, range=[kind.color for kind in kinds]), legend=legend)
    shape = alt.Shape("kind:N", scale=alt.Scale(domain=names, range=[kind.shape for kind in kinds]), legend=legend)
    tips = ["name:N", alt.Tooltip("x:Q", format=".3f"), *[alt.Tooltip("y:Q", format=".3f")] * (not flat)]
    points, curves = base.transform_filter("datum.role == 'point'"), base.transform_filter("datum.role == 'curve'")
    return alt.layer(
        base.transform_filter("datum.role == 'corner'").mark_point(opacity=0, aria=False),
        curves.mark_line(interpolate="cardinal-closed", color=palette.MEAN, strokeWidth=1, opacity=0.7).encode(
            detail="name:N", order="order:Q"
        ),
        base.transform_filter("isValid(datum.tail_x)")
        .mark_rule(strokeWidth=2)
        .encode(color, x2="tail_x:Q", y2="tail_y:Q"),
        points.mark_point(filled=True, size=90, opacity=0.95).encode(color, shape, tooltip=tips),
        points.mark_text(dx=alt.expr("datum.dx"), dy=alt.expr("datum.dy"), fontSize=12).encode(text="label:N"),
    ).properties(title=title)


@dataclass
class Plane:
    """Collects what to draw."""

    rows: list[tuple[Any, ...]] = field(default_factory=list)

    def point(self, kind: Kind, name: str, at: Vector, tail: Vector | None = None, labeled: bool = True) -> None:
        """With a `tail`, a line runs from there to the point."""
        start = (np.nan, np.nan) if tail is None else tail
        self.rows.append(("point", kind.name, name, shorten(translated(name)) * labeled, *at, *start))

    def curve(self, points: Matrix) -> None:
        name = str(len(self.rows))
        self.rows += [("curve", None, name, "", x, y, np.nan, np.nan) for x, y in points.tolist()]

    def reach(self, points: Matrix) -> None:
        """Make the axes cover these points too, so that they can stay fixed while the picture changes."""
        self.rows += [
            ("corner", None, "", "", *corner, np.nan, np.nan) for corner in (points.min(axis=0), points.max(axis=0))
        ]

    def _in_rows(self) -> list[tuple[Any, ...]]:
        """One factor needs one axis. Each point then gets a row of its own, for its name and its line."""
        rows, row = [], 0
        for role, kind, name, label, x, _, tail_x, _ in self.rows:
            row -= role == "point"
            rows.append((role, kind, name, label, x, min(row, -1), tail_x, min(row, -1)))
        return rows

    def show(self, title: str, kinds: tuple[Kind, ...], factors: int = 2, height: int = 340) -> None:
        """The points are of so many `factors`, and were projected if those are more than two."""
        if factors == 1:
            self.rows = self._in_rows()
        self.reach(np.transpose([extent([row[place] for row in self.rows]) for place in (4, 5)]))
        names = ("role", "kind", "name", "label", "x", "y", "tail_x", "tail_y")
        columns: dict[str, Any] = dict(zip(names, zip(*self.rows, strict=True), strict=True))
        columns |= {name: np.array(columns[name], dtype=float) for name in names[4:]}
        pixels = pixels_of(np.column_stack([columns["x"], columns["y"]]), height - 150)
        offsets, is_point = np.zeros_like(pixels), np.array(columns["role"]) == "point"
        offsets[is_point] = label_offsets(pixels[is_point], np.array(columns["label"])[is_point].tolist())
        columns |= {"dx": offsets[:, 0], "dy": offsets[:, 1], "order": np.arange(len(self.rows))}
        draw(_plane(title, factors > 2, factors == 1, kinds), title, height, **columns)
