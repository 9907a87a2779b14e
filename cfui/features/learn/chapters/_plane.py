"""The plane of two factors, and the reader's own arrangement on it, which chapter 7 makes and chapter 8 takes up."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cfcore import MF
from cfcore.arrays import Matrix
from cfcore.messages import say
from cfcore.methods.factors.model import MFModel
from cfui import palette
from cfui.features.learn.board import Board, Dial, Point
from cfui.features.learn.club import CLUB, COLUMN, ROW, matrix
from cfui.features.learn.picture import At, Picture
from cfui.kit.charts.labels import label_offsets
from cfui.markup import Html, join, tag
from cfui.numbers import exact, fixed, signed

Arrangement = tuple[tuple[Point, ...], tuple[Point, ...]]  # P and Q

LEAST, MOST = -0.5, 3.0
# Two arcs, with the tastes mixed up, so that every dot is in reach and there is sorting to do.
FIRST: Arrangement = (
    ((1.4, 0.6), (0.6, 1.4), (1.1, 1.1), (1.5, 0.1), (0.1, 1.5), (0.7, 0.6)),
    ((2.5, 0.1), (1.2, 2.2), (2.1, 1.3), (0.6, 2.4), (2.4, 0.7), (0.0, 2.5), (1.7, 1.8)),
)
PEOPLE, FILMS = ([f"{side}{n}" for n in range(len(rows))] for side, rows in zip("pq", FIRST, strict=True))
PLACES = {name: Dial(at, LEAST, MOST, 0.1) for name, at in zip(PEOPLE + FILMS, FIRST[0] + FIRST[1], strict=True)}

# Where a name may go: around its dot, or else further out, at the end of a thin line.
_AROUND = [(0, -1), (1, 0), (-1, 0), (0, 1), (0.9, -0.9), (-0.9, 0.9), (0.9, 0.9), (-0.9, -0.9)]
_SIDES = np.array(_AROUND + [(x, y * rows) for rows in (1, 2, 3) for y in (-1, 1) for x in (0, 1.3, -1.3)])
_ROOM = 1.35  # these dots and letters are that much larger than a chart's


class Look(NamedTuple):
    name: str
    color: str
    shape: str


LOOKS = [Look(name, palette.USER, "circle") for name in CLUB.users]
LOOKS += [Look(name, palette.ITEM, "square") for name in CLUB.items]


def arrangement(board: Board) -> Arrangement:
    own = board.of("factors", PLACES)
    return tuple(map(own.point, PEOPLE)), tuple(map(own.point, FILMS))


def as_placed(start: Arrangement) -> MFModel:
    """No training: it predicts from the dots as they are."""
    return MF(reg=0, steps=0).fit(CLUB, start)


def span_of(points: Matrix) -> tuple[float, float]:
    """The game's plane, widened if the points need it."""
    return min(LEAST, math.floor(2 * points.min()) / 2), max(MOST, math.ceil(2 * points.max()) / 2)


def plane(description: str, span: tuple[float, float] = (LEAST, MOST)) -> Picture:
    picture = Picture(description, span, span, 340, margins=(10, 12, 38, 36))
    stride = math.ceil((span[1] - span[0]) / 6)
    ticks = range(math.ceil(span[0] / stride) * stride, math.floor(span[1]) + 1, stride)
    picture.x_axis(ticks, say("First number"))
    picture.y_axis(ticks, say("Second number"))
    picture.line((span[0], 0), (span[1], 0), palette.MEAN, 1)
    picture.line((0, span[0]), (0, span[1]), palette.MEAN, 1)
    return picture


def name_dots(picture: Picture, points: Sequence[At] | Matrix, looks: Sequence[Look]) -> list[Point]:
    """Where each name goes, in pixels from its dot. Draws the lines to those that had to go far."""
    pixels = np.array([picture.pixel(point) for point in points])
    names, inset = [look.name for look in looks], 32  # a name may stick out a little beyond the width it is given
    offsets = _ROOM * label_offsets((pixels - inset) / _ROOM, names, (picture.width - 2 * inset) / _ROOM, _SIDES)
    per_unit = np.subtract(picture.pixel((1, 1)), picture.pixel((0, 0)))
    for point, offset, look in zip(points, offsets, looks, strict=True):
        half = np.array([3.6 * len(look.name), 7])
        gap = offset - np.clip(offset, -half, half)
        if np.hypot(*gap) > 13:
            picture.line(point, point + gap / per_unit, look.color, 1)
    return [(x, y) for x, y in offsets.tolist()]


def errors_of(model: MFModel) -> Matrix:
    """Rating minus prediction, and NaN at a blank."""
    return CLUB.to_matrix() - model.estimate_all()[0]


def error_table(model: MFModel, lit: tuple[int, int] | None = None, rows: Sequence[int] | None = None) -> Html:
    """Each rating over its error, darker for a larger one. Ana's blank holds its prediction."""
    ratings, errors, asked = CLUB.to_matrix(), errors_of(model), model.explain_cell(ROW, COLUMN).prediction

    def rated(row: int, column: int) -> tuple[Html, str]:
        error = tag("small", signed(errors[row, column], 1), style="display:block;font-weight:400")
        shade = f"color-mix(in srgb, {palette.WARNING} {min(7 * errors[row, column] ** 2, 60):.0f}%, transparent)"
        return join(exact(ratings[row, column]), error), f"line-height:1.05;height:2.5rem;background:{shade}"

    return matrix(
        looks=lambda row, column: {lit: "lit", (ROW, COLUMN): "asked"}.get((row, column), ""),
        blanks=lambda row, column: fixed(asked, 1) if (row, column) == (ROW, COLUMN) else "",
        rows=rows,
        rated=rated,
    )
