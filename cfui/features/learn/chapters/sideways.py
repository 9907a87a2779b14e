"""Chapter 6: item-based is the same method on the transpose."""

from typing import Any, Literal

import numpy as np

from cfcore.messages import listing, say
from cfcore.methods.knn.explanation import NeighborExplanation
from cfui import palette
from cfui.features.learn.board import Board, Dial, controls, readout, side_by_side, strong
from cfui.features.learn.chapter import Chapter
from cfui.features.learn.chapters._peers import (
    USUAL_K,
    balance,
    balance_button,
    facts_of,
    for_ana,
    lean,
    pivot_dial,
    ranking,
    tipping,
)
from cfui.features.learn.club import CLUB, COLUMN, ROW, scene
from cfui.features.learn.picture import FAINT, INK
from cfui.markup import Html, join, tag
from cfui.numbers import exact, fixed, signed

CELL, LEFT, TOP = 35, 80, 60  # pixels: a cell's side, and the room for the names


def _by_films() -> NeighborExplanation:
    return for_ana(USUAL_K, "item")


def facts() -> dict[str, Any]:
    why = _by_films()
    return facts_of(why) | {"by_people": for_ana().prediction, "dune_overlap": int(why.candidates.overlap[0])}


def _gliding(x: float, y: float, *parts: Html, turn: int = 0) -> Html:
    return tag("g", *parts, css="glide", style=f"transform:translate({x}px,{y}px) rotate({turn}deg)")


def _turning_matrix(why: NeighborExplanation) -> Html:
    """Cells and names keep their order in the markup whichever way it lies, so each glides to its new place."""
    is_turned, values, (low, high) = why.spec.by == "item", CLUB.to_matrix(), CLUB.scale
    peers = why.candidates.positions[why.candidates.peer]
    voices = {(ROW, peer) if is_turned else (peer, COLUMN) for peer in peers}

    def middle(start: int, n: int) -> float:
        return start + (n + 0.5) * CELL

    def cell(user: int, item: int) -> Html:
        value, is_asked = values[user, item], (user, item) == (ROW, COLUMN)
        edge = palette.ACCENT if is_asked else INK if (user, item) in voices else FAINT
        shade = 0 if np.isnan(value) else 6 + 46 * (value - low) / (high - low)
        look = f"fill:color-mix(in srgb,{palette.USER} {shade:.0f}%,transparent);stroke:{edge}"
        look += f";stroke-width:{1 if edge == FAINT else 2.5}"
        corner, side = str(2 - CELL / 2), str(CELL - 4)
        square = tag("rect", x=corner, y=corner, width=side, height=side, rx="5", style=look)
        text = "?" if is_asked else "" if np.isnan(value) else exact(value)
        look = f"stroke:none;font-size:15px;text-anchor:middle;fill:{palette.ACCENT if is_asked else INK}"
        row, column = (item, user) if is_turned else (user, item)
        return _gliding(middle(LEFT, column), middle(TOP, row), square, tag("text", text, css="bold", style=look))

    def name(text: str, n: int, color: str, is_row: bool, is_asked: bool) -> Html:
        label = tag("text", text, css="bold" * is_asked, fill=color, style="text-anchor:end")
        if is_row:
            return _gliding(LEFT - 5, middle(TOP, n), label)
        return _gliding(middle(LEFT, n) + 3, TOP - 7, label, turn=45)

    size = max(CLUB.shape) * CELL
    return tag(
        "svg",
        *(cell(user, item) for user, item in np.ndindex(CLUB.shape)),
        *(name(text, n, palette.USER, not is_turned, n == ROW) for n, text in enumerate(CLUB.users)),
        *(name(text, n, palette.ITEM, is_turned, n == COLUMN) for n, text in enumerate(CLUB.items)),
        viewBox=f"0 0 {LEFT + size} {TOP + size}",
        style="max-width:400px",
        role="img",
        **{"aria-label": say("The ratings, a film to a row") if is_turned else say("The ratings, a person to a row")},
    )


def _by(board: Board) -> Literal["user", "item"]:
    return "item" if board.whole("turned") else "user"


def turn(board: Board) -> Html:
    why = for_ana(USUAL_K, _by(board))
    values = {"peers": listing(why.peer_names), "prediction": strong(fixed(why.prediction))}
    words = {
        "user": say("Rows are people. Ana's peers are {peers}, and the prediction is {prediction}.", **values),
        "item": say("Rows are films. The Matrix's peers are {peers}, and the prediction is {prediction}.", **values),
    }
    return join(
        controls(board.switch("turned", say("Turn the matrix"))),
        side_by_side(_turning_matrix(why), ranking(why)),
        readout(words[why.spec.by]),
    )


def films(board: Board) -> Html:
    why = _by_films()
    level = say("Level! They balance at {what}.", what=strong(signed(why.terms["what"]), palette.WHAT))
    distance = lean(board, why)
    return join(
        balance(board, why), controls(balance_button(board, why)), readout(tipping(distance) if distance else level)
    )


CHAPTER = Chapter(
    "sideways",
    6,
    facts,
    {"turn": turn, "films": films},
    lambda board: scene("neighbors", knn__by="item"),
    {"turned": Dial(0, 0, 1), "pivot": pivot_dial(-1, 3)},
    lambda: (say("Similar films"), _by_films().prediction),
)
