"""Chapter 10: rating a film at all says something, so the films that Ana has watched pull on her vector."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from cfcore import Baseline
from cfcore.arrays import Vector
from cfcore.messages import say
from cfcore.methods.factors.model import FactorExplanation, MFModel
from cfcore.methods.factors.training import Training
from cfui import palette
from cfui.features.learn.board import Board, Dial, controls, readout, side_by_side, strong
from cfui.features.learn.chapter import Chapter
from cfui.features.learn.club import CLUB, COLUMN, ROW, THE_MATRIX, scene
from cfui.features.learn.picture import Picture
from cfui.lesson.examples import default_lesson
from cfui.markup import Html, join
from cfui.numbers import exact, fixed, signed
from cfui.runtime.fitting import fitted

SPEC = replace(default_lesson().sgd, biases="learned", implicit="shared")
FILMS: list[int] = CLUB.columns[CLUB.span(ROW)].tolist()
SWITCHES = {f"film_{column}": column for column in FILMS}


def _model() -> MFModel:
    return fitted(SPEC, CLUB)


@cache
def _had_she_watched(films: tuple[int, ...] = tuple(FILMS)) -> FactorExplanation:
    """Nothing is trained again: every vector and the baseline stay, so that any change is the pulls' alone."""
    fewer = CLUB.without((ROW, column) for column in FILMS if column not in films)
    why = MFModel(Training(SPEC, fewer), _model().factors).explain_cell(ROW, COLUMN)
    return replace(why, terms={**_model().explain_cell(ROW, COLUMN).terms, "what": why.terms["what"]})


def facts() -> dict[str, Any]:
    why = _had_she_watched()
    return {
        "count": len(CLUB),
        "titanic": int(CLUB.to_matrix()[ROW, CLUB.item_index["Titanic"]]),
        "size": len(why.pulling_items),
        "p": why.p.tolist(),
        "sum": _model().Q[why.pulling_items].sum(axis=0).tolist(),
        "z": why.z.tolist(),
        "q": why.q.tolist(),
        "baseline": why.prediction - why.terms["what"],
        "averages": fitted(Baseline(), CLUB).explain_cell(ROW, COLUMN).prediction,
        "what": why.terms["what"],
        "prediction": why.prediction,
    }


def _name_at_tip(picture: Picture, tip: Vector, column: int, color: str, room: float = 5) -> None:
    """On the side that the film's vector points to."""
    anchor, dx = ("start", room) if _model().Q[column, 0] > 0 else ("end", -room)
    picture.text(tip, CLUB.items[column], dx, 0, anchor, color, "bold" * (color != palette.MEAN))


def _films(watched: Sequence[int]) -> Picture:
    picture = Picture(say("The films' vectors"), (-1.65, 1.65), (-1, 0.95), 220, margins=(22, 0, 0, 0))
    picture.text((0, 0.95), say("The films' vectors"), dy=-12, css="soft")
    for column, q in enumerate(_model().Q):
        color = palette.ITEM if column in watched else palette.ACCENT if column == COLUMN else palette.MEAN
        if color == palette.MEAN:
            picture.line((0, 0), q, color, 1, dashed=True)
        else:
            picture.arrow((0, 0), q, color)
        _name_at_tip(picture, q, column, color)
    return picture


def _ana(why: FactorExplanation) -> Picture:
    (x, y), title = why.p, say("Their pulls on Ana")
    picture = Picture(title, (x - 1.65, x + 1.65), (y - 1.3, y + 0.65), 220, margins=(22, 0, 0, 0))
    picture.text((x, y + 0.65), title, dy=-12, css="soft")
    picture.line(why.p, why.z, palette.WHAT, 2, dashed=True)
    picture.dot(why.z, palette.WHAT, "diamond", 7)
    for column, pull in zip(why.pulling_items, why.pulls, strict=True):
        tip = why.p + pull
        picture.arrow(why.p, tip, palette.ITEM)
        # A name that the diamond would cover moves out past it.
        across, down = np.subtract(picture.pixel(why.z), picture.pixel(tip)) * (np.sign(pull[0]), 1)
        is_covered = abs(down) < 12 and -7 < across < 7 * len(CLUB.items[column]) + 12
        _name_at_tip(picture, tip, column, palette.ITEM, across + 12 if is_covered else 5)
    picture.dot(why.p, palette.USER, size=6)
    picture.text(why.p, CLUB.users[ROW], 6, -17, color=palette.USER, css="bold")
    return picture


def pulls(board: Board) -> Html:
    watched = tuple(column for name, column in SWITCHES.items() if board.whole(name))
    why, alone = _had_she_watched(watched), _had_she_watched(())
    values = {"item": THE_MATRIX, "prediction": strong(fixed(why.prediction))}
    if watched:
        words = say(
            "From the diamond, the prediction for {item} is {prediction}. With no pulls it would be {alone}.",
            alone=fixed(alone.prediction),
            **values,
        )
    else:
        words = say("Nothing pulls, so Ana stays where she is. The prediction for {item} is {prediction}.", **values)
    switches = (board.switch(name, CLUB.items[column]) for name, column in SWITCHES.items())
    return join(side_by_side(_films(watched).html, _ana(why).html), controls(*switches), readout(words))


def effects(board: Board) -> Html:
    why, stars = _had_she_watched(), CLUB.to_matrix()[ROW]
    picture = Picture(
        say("What each film's pull adds to the prediction"),
        (-0.65, 0.65),
        (len(FILMS) - 0.5, -0.5),
        210,
        margins=(4, 8, 40, 104),
    )
    picture.x_axis((-0.5, 0, 0.5), say("Stars added to the prediction"))
    for n, at in enumerate(np.argsort(-why.pull_effects)):
        column, effect = why.pulling_items[at], why.pull_effects[at]
        name = say("{item} ({rating} ★)", item=CLUB.items[column], rating=exact(stars[column]))
        picture.text((-0.65, n), name, dx=-4, anchor="end")
        picture.box((0, n - 0.3), (effect, n + 0.3), palette.WHAT)
        picture.text((max(effect, 0), n), signed(effect), dx=6, anchor="start", css="bold")
    return picture.html


CHAPTER = Chapter(
    "watched",
    10,
    facts,
    {"pulls": pulls, "effects": effects},
    lambda board: scene("factors", solver="sgd", sgd=SPEC, tab="prediction"),
    dict.fromkeys(SWITCHES, Dial(1, 0, 1)),
    lambda: ("SVD++", _had_she_watched().prediction),
)
