"""The last chapter: sparsity, the long tail and the cold start, on MovieLens."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from cfcore import Ratings
from cfcore.arrays import Positions
from cfcore.evaluation.metrics import rmse
from cfcore.evaluation.splits import Split
from cfcore.messages import say, say_count
from cfcore.methods.factors.model import MFModel
from cfcore.model import best_first
from cfcore.recommending.factors import factor_scores
from cfcore.recommending.fold_in import Profile
from cfcore.recommending.recommender import USUAL_SUPPORT
from cfcore.tuned import ALS
from cfui import palette
from cfui.features.learn.board import Board, Dial, controls, readout, side_by_side, strong
from cfui.features.learn.chapter import Chapter
from cfui.features.learn.club import CLUB, scene
from cfui.features.learn.picture import FAINT, Picture
from cfui.lesson.movielens import CREDIT, movielens
from cfui.markup import Html, join, tag
from cfui.numbers import fixed, signed

MODEL = replace(ALS, factors=15, steps=8)  # far smaller than the tuned model, so that it trains in a moment
WINDOW = 30, 50  # people and films
LIST_LENGTH = 4
FILMS = {  # a dial for each: well known, and unlike one another
    "matrix": ("The Matrix", "Matrix, The (1999)"),
    "titanic": ("Titanic", "Titanic (1997)"),
    "pulp_fiction": ("Pulp Fiction", "Pulp Fiction (1994)"),
    "lion_king": ("The Lion King", "Lion King, The (1994)"),
    "alien": ("Alien", "Alien (1979)"),
    "pretty_woman": ("Pretty Woman", "Pretty Woman (1990)"),
    "star_wars": ("Star Wars", "Star Wars: Episode IV - A New Hope (1977)"),
    "ace_ventura": ("Ace Ventura", "Ace Ventura: Pet Detective (1994)"),
}


@cache
def _model() -> MFModel:
    """One for all readers. Folding in only reads it."""
    return MODEL.fit(movielens())


@cache
def _counts() -> Positions:
    """Each film's number of ratings, the most rated first."""
    return np.sort(movielens().item_counts)[::-1]


def _percent_filled(ratings: Ratings) -> float:
    return 100 * len(ratings) / (ratings.shape[0] * ratings.shape[1])


def facts() -> dict[str, Any]:
    films, counts = movielens(), _counts()
    training, test = Split(holdout=0.2).parts(films, 0)
    model = MODEL.fit(training)
    return {
        "credit": CREDIT,
        "ratings": len(films),
        "people": len(films.users),
        "films": len(films.items),
        "lowest": films.scale[0],
        "highest": films.scale[1],
        "cells": len(films.users) * len(films.items),
        "filled": _percent_filled(films),
        "club_filled": _percent_filled(CLUB),
        "top_film": films.items[films.item_counts.argmax()],
        "top_count": int(counts[0]),
        "median": int(np.median(counts)),
        "once": int((counts == 1).sum()),
        "factors": MODEL.factors,
        "support": USUAL_SUPPORT,
        "supported": int((counts >= USUAL_SUPPORT).sum()),
        "fewest": int(films.user_counts.min()),
        "rmse": rmse(test.values - model.clip(model.estimate(test.rows, test.columns).values)),
    }


@cache
def _window(is_random: bool) -> tuple[Html, int]:
    """A piece of the matrix, and how many ratings it holds."""
    films, random = movielens(), np.random.RandomState(0)
    rows, columns = (
        (random.permutation(len(counts)) if is_random else best_first(counts.astype(float)))[:size]
        for counts, size in zip((films.user_counts, films.item_counts), WINDOW, strict=True)
    )
    inside = np.isin(films.rows, rows) & np.isin(films.columns, columns)
    row_at, column_at = ({position: n for n, position in enumerate(chosen)} for chosen in (rows, columns))
    cells = zip(films.rows[inside], films.columns[inside], strict=True)
    squares = "".join(f"M{column_at[column]}.1 {row_at[row]}.1h.8v.8h-.8z" for row, column in cells)
    return tag("path", d=squares, fill=palette.USER), int(inside.sum())


def window(board: Board) -> Html:
    (squares, count), (height, width) = _window(bool(board.whole("window"))), WINDOW
    picture = Picture(say("A piece of the matrix"), (0, width), (height, 0), 212, margins=(22, 8, 4, 22))
    picture.box((0, 0), (width, height), FAINT, 0.5)
    picture.text((width / 2, 0), say("{count} films", count=width), dy=-11, css="soft")
    picture.text((0, height / 2), say("{count} people", count=height), dx=-11, css="soft", turn=-90)
    (left, top), (right, bottom) = picture.pixel((0, 0)), picture.pixel((1, 1))
    picture.marks.append(tag("g", squares, transform=f"matrix({right - left:.3f} 0 0 {bottom - top:.3f} {left} {top})"))
    words = say("Ratings in these {cells:,} cells: {count}.", cells=height * width, count=strong(f"{count:,}"))
    choice = board.choice("window", "", [say("The busiest corner"), say("Picked at random")])
    return join(picture.html, controls(choice), readout(words))


def tail(board: Board) -> Html:
    counts, head = _counts(), board.whole("head")
    picture = Picture(say("Each film's number of ratings"), (0, len(counts)), (0, 350), margins=(10, 12, 40, 46))
    picture.x_axis(range(0, len(counts), 3000), say("Films, from the most rated to the least"), "{:,}".format)
    picture.y_axis(range(0, 350, 100), say("Ratings of the film"))
    steps = np.flatnonzero(np.diff(counts, prepend=0))  # only where the count changes, which keeps the path short
    for first, last, color in (head, len(counts), palette.MEAN), (0, head, palette.ITEM):
        films = [first, *steps[(first < steps) & (steps < last)], last - 1]
        picture.path([(first, 0), *((n, counts[n]) for n in films), (last, 0)], color, 1.5, fill=color)
    picture.line((head, 0), (head, 200), palette.ITEM, dashed=True)
    picture.handle(board, "head", say("How many of the most rated films"), palette.ITEM, y=200)
    words = say(
        "The {count:,} most rated films are {films}% of all films, and hold {ratings}% of all ratings.",
        count=head,
        films=strong(fixed(100 * head / len(counts), 0)),
        ratings=strong(fixed(100 * counts[:head].sum() / counts.sum(), 0)),
    )
    return join(picture.html, readout(words))


def _stars(board: Board, dial: str) -> Html:
    """A second click on a rating takes it back."""
    given, name = board.whole(dial), FILMS[dial][0]

    def star(n: int) -> Html:
        label = say_count("{item}: {count} star", "{item}: {count:,} stars", n, item=name)
        state = {"aria-label": label, "aria-pressed": "true" if n == given else "false"}
        button = tag("button", "★" if n <= given else "☆", **board.change({dial: None if n == given else n}), **state)
        return tag("td", button, style="--shade:35%" * (n <= given), css="blank" * (n > given))

    return tag("tr", tag("th", name, scope="row", style="width:6.5rem"), *map(star, range(1, 6)))


def _listed(title: str, columns: Positions, numbers: Iterable[str]) -> Html:
    rows = (
        tag(
            "tr",
            tag("td", movielens().items[column], style="padding-left:0"),
            tag("td", number, style="text-align:right"),
        )
        for column, number in zip(columns, numbers, strict=True)
    )
    table = tag("table", tag("tbody", *rows), style="width:100%;font-size:0.88em;line-height:1.25")
    return tag("div", strong(title), table)


def yours(board: Board) -> Html:
    films, model = movielens(), _model()
    rated = {title: board.number(dial) for dial, (_, title) in FILMS.items() if board.whole(dial)}
    profile = Profile.from_names(films, rated)
    candidates = np.setdiff1d(np.flatnonzero(films.item_counts >= USUAL_SUPPORT), profile.columns)
    scores = factor_scores(model, profile, candidates)
    highest, personal = (best_first(values)[:LIST_LENGTH] for values in (scores.values, scores.what))
    title = say("Where your taste adds most")
    taste = tag("div", strong(title), tag("p", tag("em", say("Rate a film, and this list will fill."))))
    overall = _listed(
        say("Your highest predictions"), candidates[highest], map(fixed, model.clip(scores.values[highest]))
    )
    words = say("You have rated nothing, so these are the predictions that every stranger gets.")
    if rated:
        taste = _listed(title, candidates[personal], map(signed, scores.what[personal]))
        words = say_count(
            "From your {count} rating, your taste adds at most {stars} stars to a prediction.",
            "From your {count:,} ratings, your taste adds at most {stars} stars to a prediction.",
            len(rated),
            stars=strong(fixed(scores.what[personal[0]])),
        )
    stars = tag("table", tag("tbody", *(_stars(board, dial) for dial in FILMS)), css="ratings")
    # At the top, so that the stars stay under the hand when the lists change in length.
    panels = (tag("div", *parts, style="align-self:start") for parts in ([stars], [taste, overall]))
    return join(side_by_side(*panels), readout(words), controls(board.reset(say("Forget my ratings"), *FILMS)))


CHAPTER = Chapter(
    "real",
    13,
    facts,
    {"window": window, "tail": tail, "yours": yours},
    lambda board: scene("recommend"),
    {"window": Dial(0, 0, 1), "head": Dial(300, 100, 8000, 100), **dict.fromkeys(FILMS, Dial(0, 0, 5))},
)
