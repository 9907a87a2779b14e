"""A small SVG picture, drawn in the data's own coordinates. Sizes and offsets are in pixels, with y running down."""

import json
import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from cfui.features.learn.board import Board
from cfui.markup import Html, tag
from cfui.numbers import exact

INK = "currentColor"
FAINT = "var(--cf-line)"

At = Sequence[float] | Any  # x and y
_SHAPES = {  # within −1 to 1
    "circle": "M-1 0a1 1 0 1 0 2 0a1 1 0 1 0-2 0z",
    "square": "M-.88-.88h1.76v1.76h-1.76z",
    "diamond": "M0-1.25L1.25 0L0 1.25L-1.25 0z",
    "triangle": "M0-1.15L1.15 .9H-1.15z",
}


def _mark(element: str, *parts: object, css: str = "", **attributes: object) -> Html:
    written = {name.replace("_", "-"): value for name, value in attributes.items() if value is not None}
    texts = {name: value if isinstance(value, str) else f"{value:.5g}" for name, value in written.items()}
    return tag(element, *parts, css=css, **texts)


@dataclass
class Picture:
    description: str  # for someone who cannot see it
    x: tuple[float, float]  # from left to right
    y: tuple[float, float]  # from bottom to top
    height: int = 260
    width: int = 340  # about a phone's, so that text keeps its size there
    margins: tuple[int, int, int, int] = (14, 16, 40, 40)  # top, right, bottom, left
    marks: list[Html] = field(default_factory=list)
    handles: list[Html] = field(default_factory=list)

    @property
    def _scale(self) -> list[tuple[float, float]]:
        top, right, bottom, left = self.margins
        ends = (self.x, left, self.width - right), (self.y, self.height - bottom, top)
        slopes = [(last - first) / (high - low) for (low, high), first, last in ends]
        return [(slope, first - slope * span[0]) for slope, (span, first, _) in zip(slopes, ends, strict=True)]

    def pixel(self, at: At) -> tuple[float, float]:
        x, y = (slope * float(value) + start for value, (slope, start) in zip(at, self._scale, strict=True))
        return x, y

    def line(
        self, start: At, end: At, color: str = INK, width: float = 1.5, dashed: bool = False, follows: str | None = None
    ) -> None:
        """With `follows`, a dial's full name, its end stays on that handle during a drag."""
        (x1, y1), (x2, y2), dashes = self.pixel(start), self.pixel(end), "4 4" if dashed else None
        look = {"stroke": color, "stroke_width": width, "stroke_dasharray": dashes, "data_follows": follows}
        self.marks.append(_mark("line", x1=x1, y1=y1, x2=x2, y2=y2, css="", **look))

    def arrow(self, start: At, end: At, color: str = INK, width: float = 2.5) -> None:
        (x1, y1), (x2, y2) = self.pixel(start), self.pixel(end)
        length, angle = math.hypot(x2 - x1, y2 - y1), math.degrees(math.atan2(y2 - y1, x2 - x1))
        head = min(length, 5 + 1.6 * width)
        outline = (
            f"M0 {-width / 2}H{length - head:.1f}V{-head / 1.7:.1f}L{length:.1f} 0L{length - head:.1f} {head / 1.7:.1f}"
        )
        place = f"translate({x1:.1f} {y1:.1f}) rotate({angle:.1f})"
        self.marks.append(_mark("path", d=f"{outline}V{width / 2}H0z", fill=color, transform=place))

    def path(
        self, points: Iterable[At], color: str = INK, width: float = 2, dashed: bool = False, fill: str = "none"
    ) -> None:
        pixels = " ".join("{:.1f},{:.1f}".format(*self.pixel(point)) for point in points)
        dashes = "5 4" if dashed else None
        self.marks.append(
            _mark("polyline", points=pixels, fill=fill, stroke=color, stroke_width=width, stroke_dasharray=dashes)
        )

    def box(self, corner: At, opposite: At, color: str, opacity: float = 1) -> None:
        (x1, x2), (y1, y2) = map(sorted, zip(self.pixel(corner), self.pixel(opposite), strict=True))
        self.marks.append(_mark("rect", x=x1, y=y1, width=x2 - x1, height=y2 - y1, rx=2, fill=color, opacity=opacity))

    def dot(self, at: At, color: str = INK, shape: str = "circle", size: float = 5, hollow: bool = False) -> None:
        place = "translate({:.1f} {:.1f})".format(*self.pixel(at))
        self.marks.append(_shape(shape, size, color, hollow, place))

    def text(
        self,
        at: At,
        text: object,
        dx: float = 0,
        dy: float = 0,
        anchor: str = "middle",
        color: str = INK,
        css: str = "",
        turn: float = 0,
    ) -> None:
        """`anchor` is "start", "middle" or "end". `css` may be "bold", "soft" or "large"."""
        x, y = self.pixel(at)
        place = f"translate({x + dx:.1f} {y + dy:.1f}) rotate({turn})"
        self.marks.append(_mark("text", text, transform=place, text_anchor=anchor, fill=color, css=css))

    def x_axis(self, ticks: Iterable[float], title: str = "", write: Callable[[float], str] = exact) -> None:
        for tick in ticks:
            self.line((tick, self.y[0]), (tick, self.y[1]), FAINT, 1)
            self.text((tick, self.y[0]), write(tick), dy=12, css="soft")
        self.text((sum(self.x) / 2, self.y[0]), title, dy=30, css="soft")

    def y_axis(self, ticks: Iterable[float], title: str = "", write: Callable[[float], str] = exact) -> None:
        for tick in ticks:
            self.line((self.x[0], tick), (self.x[1], tick), FAINT, 1)
            self.text((self.x[0], tick), write(tick), dx=-6, anchor="end", css="soft")
        self.text((self.x[0], sum(self.y) / 2), title, dx=9 - self.margins[3], css="soft", turn=-90)

    def handle(
        self,
        board: Board,
        dial: str,
        description: str,
        color: str,
        shape: str = "circle",
        x: float | None = None,
        y: float | None = None,
        label: object = "",
        label_at: tuple[float, float] = (0, -19),
    ) -> None:
        """A dot to drag by mouse, finger or arrow keys. A point's moves freely; a number's needs a fixed `x` or `y`."""
        bounds, is_free = board.dials[dial], x is None and y is None
        point = board.point(dial) if is_free else tuple(board.number(dial) if at is None else at for at in (x, y))
        axes = [axis for axis, fixed in enumerate((x, y)) if fixed is None]
        about = {"point": point, "axes": axes, "scale": self._scale}
        self.handles.append(
            _mark(
                "g",
                _mark("circle", r=20, fill="transparent"),  # room for a finger
                _mark("circle", r=13, fill=color, css="halo"),
                _shape(shape, 7.5, color),
                _mark("text", label, x=label_at[0], y=label_at[1], text_anchor="middle", fill=color, css="bold"),
                css="handle",
                transform="translate({:.1f} {:.1f})".format(*self.pixel(point)),
                data_name=board.name(dial),
                data_handle=json.dumps(about | {"least": bounds.least, "most": bounds.most, "step": bounds.step}),
                role="slider",
                tabindex="0",
                aria_label=description,
                aria_valuenow=point[axes[0]],
                aria_valuetext=", ".join(exact(point[axis]) for axis in axes),
            )
        )

    @property
    def html(self) -> Html:
        layers = tag("g", *self.marks), tag("g", *self.handles)
        size = {"viewBox": f"0 0 {self.width} {self.height}", "style": f"max-width:{1.35 * self.width:.0f}px"}
        return _mark("svg", *layers, role="group", aria_label=self.description, css="", **size)


def _shape(shape: str, size: float, color: str, hollow: bool = False, place: str = "") -> Html:
    fill = "var(--st-background-color)" if hollow else color
    return _mark("path", d=_SHAPES[shape], transform=f"{place} scale({size:g})", fill=fill, stroke=color, css="dot")
