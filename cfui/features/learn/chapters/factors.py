"""Chapter 7: a dot product can stand for taste."""

import math
from functools import cache
from typing import Any

import numpy as np

from cfcore import MF, Baseline, Moment, Ratings
from cfcore.messages import joined, say
from cfcore.methods.factors.model import FactorExplanation
from cfui import palette
from cfui.features.learn.board import Board, Dial, Point, controls, readout, side_by_side, strong
from cfui.features.learn.chapter import Chapter
from cfui.features.learn.chapters._plane import (
    LOOKS,
    PLACES,
    arrangement,
    as_placed,
    error_table,
    errors_of,
    name_dots,
    plane,
)
from cfui.features.learn.club import ANA, CLUB, COLUMN, ROW, THE_MATRIX, scene
from cfui.features.learn.picture import FAINT, Picture
from cfui.markup import Html, join, tag
from cfui.numbers import exact, fixed

DUNE = CLUB.item_index["Dune"]
RATING = int(CLUB.to_matrix()[ROW, DUNE])
PAIR = {"person": Dial((2.0, 0.5), -2, 3, 0.1), "film": Dial((1.0, 2.0), -2, 3, 0.1)}
TARGET = 10  # for the squared error: sorting the dots into two camps comes close, and tuning them gets there
GOOD = (
    ((2.3, 0.4), (1.7, -0.1), (2.2, 0.9), (0.6, 1.8), (0.5, 1.9), (0.8, 1.8)),
    ((1.8, 0.3), (1.8, 0.9), (1.8, 0.4), (0.6, 1.7), (0.4, 1.8), (0.8, 1.9), (1.8, 0.0)),
)


def _explained(p: Point, q: Point) -> FactorExplanation:
    return MF(steps=0).fit(Ratings.from_matrix([[RATING]]), ([p], [q])).explain_cell(0, 0)


@cache
def _error_of_averages() -> float:
    return float(np.nansum((CLUB.to_matrix() - Baseline().fit(CLUB).estimate_all()[0]) ** 2))


def facts() -> dict[str, Any]:
    why = _explained(*map(Board("factors", PAIR, {}).point, PAIR))
    return {
        "p": why.p,
        "q": why.q,
        "dot": why.prediction,
        "rating": RATING,
        "error": RATING - why.prediction,
        "count": len(CLUB),
        "dots": len(PLACES),
        "numbers": 2 * len(PLACES),
        "cells": CLUB.shape[0] * CLUB.shape[1],
        "averages": _error_of_averages(),
        "target": TARGET,
    }


def _about_the_angle(why: FactorExplanation) -> str:
    if not (why.p.any() and why.q.any()):
        return say("One arrow has no length, so the dot product is 0 wherever the other points.")
    return {
        1: say("They are less than a right angle apart, so the dot product is positive."),
        0: say("They are at a right angle, so the dot product is 0."),
        -1: say("They are more than a right angle apart, so the dot product is negative."),
    }[int(np.sign(round(why.prediction, 2)))]


def pair(board: Board) -> Html:
    points, looks = [board.point(dial) for dial in PAIR], [LOOKS[ROW], LOOKS[len(CLUB.users) + DUNE]]
    why, picture = _explained(*points), plane(say("Ana and Dune as two arrows on a plane"), (-2, 3))
    for dial, look, point, offset in zip(PAIR, looks, points, name_dots(picture, points, looks), strict=True):
        length = math.dist(picture.pixel((0, 0)), picture.pixel(point))
        picture.line((0, 0), point, look.color, follows=board.name(dial))
        picture.arrow((0, 0), np.multiply(point, 1 - 10 / max(length, 10)), look.color, 3.5)  # up to the handle's edge
        picture.handle(board, dial, look.name, look.color, look.shape, label=look.name, label_at=offset)

    def row(heading: object, *cells: object) -> Html:
        return tag("tr", tag("th", heading, scope="row"), *(tag("td", cell) for cell in cells))

    head = (tag("th", text, scope="col") for text in ("", looks[0].name, "", looks[1].name, "", say("Product")))
    products = (
        row(heading, strong(fixed(p, 1), palette.USER), "×", strong(fixed(q, 1), palette.ITEM), "=", fixed(product))
        for heading, p, q, product in zip((say("First"), say("Second")), why.p, why.q, why.products, strict=True)
    )
    total = row(say("Sum"), "", "", "", "", strong(fixed(why.prediction), palette.WHAT))
    sums = tag("table", tag("tr", *head), *products, total, style="text-align:right")
    hit = say("✓ That is within a tenth of a star of her real rating, {rating}.", rating=RATING)
    words = hit if round(abs(RATING - why.prediction), 2) <= 0.1 else _about_the_angle(why)
    predicted = say("These arrows predict {prediction}.", prediction=strong(fixed(why.prediction), palette.WHAT))
    return join(side_by_side(picture.html, sums), readout(predicted, " ", words))


def _meter(error: float) -> Html:
    longest = 100
    picture = Picture(
        say("The squared error, against two marks to beat"), (0, longest), (0, 1), 68, 340, (28, 8, 26, 8)
    )
    picture.box((0, 0), (longest, 1), FAINT)
    picture.box((0, 0), (min(error, longest), 1), palette.WHAT if error < TARGET else palette.WARNING)
    picture.text((0, 1), say("Squared error: {error}", error=fixed(error)), dy=-16, anchor="start", css="large")
    marks = {
        TARGET: say("Target {error}", error=TARGET),
        _error_of_averages(): say("Averages {error}", error=fixed(_error_of_averages())),
    }
    for mark, label in marks.items():
        picture.line((mark, -0.4), (mark, 1.2), width=2)
        picture.text((mark, 0), label, dy=15)
    return picture.html


def _standing(error: float) -> str:
    if error < TARGET:
        return say("✓ You have beaten the target.")
    if error < _error_of_averages():
        return say("You have beaten the averages. Now for the target.")
    return say("You have not beaten the averages yet.")


def _hint(row: int, column: int, error: float, prediction: float) -> str:
    values = {"user": CLUB.users[row], "item": CLUB.items[column], "prediction": fixed(prediction)}
    miss = say(
        "Your worst miss: {user} gave {item} {rating}, and you predict {prediction}.",
        rating=exact(CLUB.to_matrix()[row, column]),
        **values,
    )
    too_low = say("Bring the two dashed lines closer together, and move their dots far enough from (0, 0).")
    too_high = say("Swing the two dashed lines apart, or move one of their dots toward (0, 0).")
    return joined([miss, too_low if error > 0 else too_high])


def game(board: Board) -> Html:
    """The good map is only to look at, so the reader's own dots stay as they are."""
    is_own = not board.whole("good")
    start = arrangement(board) if is_own else GOOD
    model, points = as_placed(start), start[0] + start[1]
    errors, score = errors_of(model), round(model.training.loss(model.factors).error, 2)
    row, column = divmod(int(np.nanargmax(np.abs(errors))), len(CLUB.items))
    picture = plane(say("The people and the films on one plane"))
    for n in (row, len(CLUB.users) + column) if is_own else ():
        picture.line((0, 0), points[n], LOOKS[n].color, 2, dashed=True, follows=board.name(list(PLACES)[n]))
    for dial, look, point, offset in zip(PLACES, LOOKS, points, name_dots(picture, points, LOOKS), strict=True):
        if is_own:
            picture.handle(board, dial, look.name, look.color, look.shape, label=look.name, label_at=offset)
        else:
            picture.dot(point, look.color, look.shape, 5.5)
            picture.text(point, look.name, *offset, color=look.color)
    answer = say(
        "Your map predicts {prediction} for {user} and {item}.",
        prediction=strong(fixed(model.explain_cell(ROW, COLUMN).prediction, 1), palette.ACCENT),
        user=ANA,
        item=THE_MATRIX,
    )
    hint = _hint(row, column, errors[row, column], model.explain_cell(row, column).prediction)
    words = join(strong(_standing(score)), " ", answer if score < TARGET else hint)
    shown = say(
        "In this map, people lie in the direction of the films that they love. Switch it off to get yours back."
    )
    reset = board.reset(say("Put every dot back"), *PLACES)
    return join(
        controls(board.switch("good", say("Show a good map"))),
        side_by_side(picture.html, tag("div", _meter(score), error_table(model, (row, column) if is_own else None))),
        readout(words if is_own else shown),
        controls(reset if is_own else ""),
    )


CHAPTER = Chapter(
    "factors",
    7,
    facts,
    {"pair": pair, "game": game},
    # With no penalty, the lab's J is the reader's score.
    lambda board: scene("factors", start=arrangement(board), moment=Moment(0), sgd__reg=0),
    PAIR | PLACES | {"good": Dial(0, 0, 1)},
)
