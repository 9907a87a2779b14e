"""What the user-based and the item-based chapter share: the ranking of neighbors, and the peers on a balance."""

import math
from functools import cache
from typing import Any, Literal

import numpy as np

from cfcore import KNN
from cfcore.messages import say
from cfcore.methods.knn.explanation import NOT_NEAREST, NOT_RATED, PEER, UNDEFINED, NeighborExplanation
from cfui import palette
from cfui.features.learn.board import Board, Dial
from cfui.features.learn.club import CLUB, QUESTION
from cfui.features.learn.picture import FAINT, INK, Picture
from cfui.markup import Html, table, tag
from cfui.numbers import exact, fixed
from cfui.runtime.fitting import fitted

USUAL_K = KNN().k
BEAM = 42  # its height above the ground, in pixels
_STATUS = {PEER: say("✓ peer"), NOT_RATED: say("no rating"), NOT_NEAREST: say("too far"), UNDEFINED: say("left out")}


@cache
def for_ana(k: int = USUAL_K, by: Literal["user", "item"] = "user") -> NeighborExplanation:
    return fitted(KNN(k=k, by=by), CLUB).explain(*QUESTION)


def facts_of(why: NeighborExplanation) -> dict[str, Any]:
    found = why.candidates
    columns = {"sim": found.similarity, "rating": found.rating, "mean": found.reference, "deviation": found.deviation}
    return {
        "of": {name: {key: values[n] for key, values in columns.items()} for n, name in enumerate(found.names)},
        "k": why.spec.k,
        "baseline": why.baseline.prediction,
        "what": why.terms["what"],
        "prediction": why.prediction,
    }


def ranking(why: NeighborExplanation) -> Html:
    found = why.candidates
    rows = [
        (name, fixed(similarity), "" if np.isnan(rating) else exact(rating), _STATUS[status])
        for name, similarity, rating, status in zip(
            found.names, found.similarity, found.rating, found.status, strict=True
        )
    ]
    marks = ["lit" if peer else "" if near else "dim" for peer, near in zip(found.peer, found.nearest, strict=True)]
    return table((say("Nearest first"), say("sim"), say("Rating"), ""), rows, marks)


def pivot_dial(least: int, most: int) -> Dial:
    return Dial(0, least, most, 0.05)


def lean(board: Board, why: NeighborExplanation) -> float:
    """How far right of the pivot the weights balance. It is 0 where the pivot is as near as its steps allow."""
    distance = why.terms["what"] - board.number("pivot")
    return 0 if abs(distance) <= board.dials["pivot"].step / 2 else distance


def tipping(distance: float) -> str:
    if distance > 0:
        return say("The beam tips to the right. Move the pivot that way.")
    return say("The beam tips to the left. Move the pivot that way.")


def balance_button(board: Board, why: NeighborExplanation) -> Html:
    return board.button(say("Balance it for me"), {"pivot": why.terms["what"]})


def balance(board: Board, why: NeighborExplanation, by_itself: bool = False) -> Html:
    """Each peer stands at its deviation, and is as heavy as its similarity.

    The reader moves the pivot, unless it goes to the balance point `by_itself`.
    """
    dial, pivot = board.dials["pivot"], why.terms["what"] if by_itself else board.number("pivot")
    ends, ticks = (dial.least - 0.1, dial.most + 0.1), range(int(dial.least), int(dial.most) + 1)
    # Heights are in pixels above the ground.
    picture, beam = (
        Picture(say("The peers as weights on a beam"), ends, (0, 150), 200, margins=(0, 8, 50, 8)) for _ in range(2)
    )
    beam.line((ends[0], BEAM), (ends[1], BEAM), INK, 4)
    _load(beam, why)

    # It turns about the pivot, at most until its low end meets the ground.
    distance, (x, y) = 0 if by_itself else lean(board, why), picture.pixel((pivot, BEAM))
    arm = abs(picture.pixel((ends[distance > 0], 0))[0] - x)
    angle = math.asin(min(BEAM / arm, 0.17)) * math.tanh(3 * distance)
    turn = f"transform:translate({x:.1f}px,{y:.1f}px) rotate({angle:.4f}rad) translate({-x:.1f}px,{-y:.1f}px)"
    picture.marks.append(tag("g", *beam.marks, css="glide", style=turn))

    picture.line((ends[0], 0), (ends[1], 0), FAINT, 2)
    for tick in ticks:
        picture.line((tick, -4), (tick, 4), palette.MEAN, 1)
        picture.text((tick, 0), f"+{tick}" if tick > 0 else exact(tick), dy=23, css="soft")
    picture.text((sum(ends) / 2, 0), say("Deviation, in stars"), dy=41, css="soft")
    picture.path([(pivot - 0.13, 0), (pivot, BEAM - 3), (pivot + 0.13, 0)], palette.WHAT, 1, fill=palette.WHAT)
    if not by_itself:
        picture.handle(board, "pivot", say("The pivot"), palette.WHAT, y=0)
    return picture.html


def _load(beam: Picture, why: NeighborExplanation) -> None:
    found, color = why.candidates, palette.USER if why.spec.by == "user" else palette.ITEM
    half, floor = 0.19, BEAM + 2
    for n in np.flatnonzero(found.peer):
        similarity, deviation, name = found.similarity[n], found.deviation[n], found.names[n]
        at, top = deviation * np.sign(similarity), floor + 46 * abs(similarity)
        beam.box((at - half, floor), (at + half, top), color, 0.45)
        beam.marks.append(_lettering(beam.pixel((at, (floor + top) / 2)), fixed(abs(similarity))))
        if similarity < 0:  # an outline stays where it would have stood, and keeps the minus sign
            left, right = deviation - half, deviation + half
            over = floor + 52 + 19 * abs(deviation)  # a longer way passes above a shorter one, and above the names
            beam.path([(left, floor), (left, top), (right, top), (right, floor)], color, 1.2, dashed=True)
            beam.marks.append(_lettering(beam.pixel((deviation, (floor + top) / 2)), fixed(similarity)))
            beam.path([(deviation, top), (deviation, over), (at, over)], color, 1, dashed=True)
            beam.arrow((at, over), (at, top + 1), color, 1)
            top = over
        beam.text((at, top), name, dy=-9, color=color, css="bold")


def _lettering(pixel: tuple[float, float], text: str) -> Html:
    """Small enough to fit on a weight, and without the halo of other text."""
    look = "font-size:10px;stroke:none;text-anchor:middle"
    return tag("text", text, css="bold", x=f"{pixel[0]:.1f}", y=f"{pixel[1]:.1f}", fill=INK, style=look)
