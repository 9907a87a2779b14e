"""Chapter 1: the task is to fill a matrix, and a blank is not a zero."""

from typing import Any

import numpy as np

from cfcore import Ratings
from cfcore.messages import joined, say
from cfui import palette
from cfui.features.learn.board import Board, Dial, controls, readout, strong
from cfui.features.learn.chapter import Chapter
from cfui.features.learn.club import ANA, CLUB, COLUMN, ROW, THE_MATRIX, matrix, scene
from cfui.features.learn.picture import Picture
from cfui.markup import Html, join, tag
from cfui.numbers import exact, fixed

ZEROED = Ratings.from_matrix(np.nan_to_num(CLUB.to_matrix()), CLUB.users, CLUB.items, (0, 5))


def facts() -> dict[str, Any]:
    (people, films), ben = CLUB.shape, CLUB.user_index["Ben"]
    return {
        "people": people,
        "films": films,
        "cells": people * films,
        "ratings": len(CLUB),
        "blanks": people * films - len(CLUB),
        "ana_alien": int(CLUB.to_matrix()[ROW, CLUB.item_index["Alien"]]),
        "ben_count": int(CLUB.user_counts[ben]),
        "ben_mean": CLUB.user_means[ben],
        "ben_zeroed": ZEROED.user_means[ben],
    }


def guess_buttons(board: Board) -> Html:
    guess = board.number("guess") if board.is_set("guess") else None
    buttons = (board.button(stars, {"guess": stars}, pressed=stars == guess) for stars in range(1, 6))
    return tag("span", *buttons, css="choice", role="group", **{"aria-label": say("Your guess, from 1 to 5 stars")})


def the_matrix(board: Board) -> Html:
    guess = exact(board.number("guess")) if board.is_set("guess") else "?"
    table = matrix(
        looks=lambda row, column: "asked" * ((row, column) in ((ROW, COLUMN), (ROW, -1), (-1, COLUMN))),
        blanks=lambda row, column: guess * ((row, column) == (ROW, COLUMN)),
    )
    kept = say(
        "You say {guess}. Later chapters show your guess beside each method's answer.",
        guess=strong(guess, palette.ACCENT),
    )
    ask = say("How many stars would {user} give {item}?", user=ANA, item=THE_MATRIX)
    return join(table, controls(tag("span", ask), guess_buttons(board)), readout(kept if board.is_set("guess") else ""))


def zeros(board: Board) -> Html:
    ratings = ZEROED if board.whole("zeros") else CLUB
    picture = Picture(say("Each person's average rating"), (0, 5), (5.5, -0.5), 200, margins=(4, 16, 40, 50))
    picture.x_axis(range(6), say("Average rating"))
    for row, name in enumerate(CLUB.users):
        picture.text((0, row), name, dx=-8, anchor="end")
        picture.box((0, row - 0.3), (CLUB.user_means[row], row + 0.3), palette.USER, 0.25)
        picture.box((0, row - 0.3), (ratings.user_means[row], row + 0.3), palette.USER)
        picture.text((CLUB.user_means[row], row), fixed(ratings.user_means[row]), dx=6, anchor="start")
    row = int(np.argmax(CLUB.user_means - ZEROED.user_means))
    values = {"user": CLUB.users[row], "before": fixed(CLUB.user_means[row]), "after": fixed(ZEROED.user_means[row])}
    fell = [
        say("Every average fell, and nobody changed their mind."),
        say("{user} fell most, from {before} to {after}.", **values),
    ]
    return join(
        controls(board.switch("zeros", say("Write 0 in every blank"))),
        picture.html,
        readout(
            joined(fell) if ratings is ZEROED else say("Each average counts only the films that the person rated.")
        ),
    )


CHAPTER = Chapter(
    "blank",
    1,
    facts,
    {"matrix": the_matrix, "zeros": zeros},
    lambda board: scene("ratings"),
    {"guess": Dial(3, 1, 5), "zeros": Dial(0, 0, 1)},
)
