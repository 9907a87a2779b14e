"""Chapter 11: a model is judged on ratings that it has not seen."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from cfcore import KNN, MF, Baseline, Similarity
from cfcore.arrays import Vector
from cfcore.evaluation.metrics import rmse
from cfcore.messages import say
from cfcore.model import Spec
from cfcore.synthetic import Recipe
from cfui import palette
from cfui.features.learn.board import Board, Dial, controls, readout, side_by_side, strong
from cfui.features.learn.chapter import Chapter
from cfui.features.learn.club import ANA, CLUB, ROW
from cfui.features.learn.picture import INK, Picture
from cfui.lesson.edits import hold_out_at_random
from cfui.lesson.examples import default_lesson, generate
from cfui.lesson.lesson import Lesson, with_values
from cfui.markup import Html, join, tag
from cfui.numbers import exact, fixed, signed
from cfui.runtime.fitting import fitted

CLUB_MODEL = MF(factors=3, reg=0.1)
ANAS_COLUMNS, ANAS_RATINGS = CLUB.columns[CLUB.span(ROW)].tolist(), CLUB.values[CLUB.span(ROW)]

TOWN = Recipe(users=40, items=30, density=0.6, groups=3, noise=0.6)
FACTORS = range(1, 11)
PENALTIES = (0.1, 0.2, 0.5, 1, 2, 3, 5, 10, 20)
DRAWS = 5  # of the ratings to hold out
NEIGHBORS, ALS = KNN(k=10), MF(factors=TOWN.groups, reg=1)
SGD = replace(default_lesson().sgd, factors=ALS.factors, reg=ALS.reg)
METHODS: dict[str, Baseline | KNN | MF] = {
    say("Averages"): Baseline(),
    say("Similar people"): NEIGHBORS,
    say("Discounted"): replace(NEIGHBORS, similarity=Similarity(significance=10)),
    say("Similar films"): replace(NEIGHBORS, by="item"),
    say("Factors, by ALS"): ALS,
    say("Factors, by SGD"): SGD,
    "SVD++": replace(SGD, biases="learned", implicit="shared"),
}


class Errors(NamedTuple):
    training: float
    held_out: float


@cache
def _predicted_for_ana(is_hidden: bool) -> Vector:
    """Each rating is hidden in its turn, from a model of its own."""
    models = (fitted(CLUB_MODEL, CLUB.without([(ROW, column)]) if is_hidden else CLUB) for column in ANAS_COLUMNS)
    return np.concatenate(
        [model.predict([ANA], [CLUB.items[n]]) for model, n in zip(models, ANAS_COLUMNS, strict=True)]
    )


@cache
def _town(draw: int = 0) -> Lesson:
    return hold_out_at_random(generate(default_lesson(), TOWN), share=0.2, seed=draw)


@cache
def _errors(spec: Spec, draw: int = 0) -> Errors:
    town = _town(draw)
    model, ratings = spec.fit(town.factorized), town.ratings
    errors = ratings.values - model.clip(model.estimate(ratings.rows, ratings.columns).values)
    hidden = np.isnan(town.factorized.to_matrix()[ratings.rows, ratings.columns])
    return Errors(rmse(errors[~hidden]), rmse(errors[hidden]))


def _along_factors(reg: float) -> list[Errors]:
    return [_errors(MF(factors=count, reg=reg)) for count in FACTORS]


def _along_penalties(factors: int) -> list[Errors]:
    return [_errors(MF(factors=factors, reg=reg)) for reg in PENALTIES]


def _best(curve: Sequence[Errors]) -> int:
    return int(np.argmin([errors.held_out for errors in curve]))


def facts() -> dict[str, Any]:
    by_factors, by_penalty = _along_factors(PENALTIES[0]), _along_penalties(FACTORS[-1])
    seen, hidden = (ANAS_RATINGS - _predicted_for_ana(is_hidden) for is_hidden in (False, True))
    return {
        "club_factors": CLUB_MODEL.factors,
        "ana_count": len(hidden),
        "ana_misses": np.abs(hidden).tolist(),
        "ana_seen": rmse(seen),
        "ana_hidden": rmse(hidden),
        "people": TOWN.users,
        "films": TOWN.items,
        "groups": TOWN.groups,
        "training_count": len(_town().factorized),
        "held_out_count": len(_town().held_out),
        "least_penalty": PENALTIES[0],
        "best_factors": FACTORS[_best(by_factors)],
        "best": by_factors[_best(by_factors)],
        "most_factors": FACTORS[-1],
        "overfitted": by_factors[-1],
        "best_penalty": PENALTIES[_best(by_penalty)],
        "cured": by_penalty[_best(by_penalty)],
        "baseline": _errors(Baseline()),
        "target": min(errors.held_out for reg in PENALTIES for errors in _along_factors(reg)),
        "draws": DRAWS,
        "k": NEIGHBORS.k,
        "als": ALS,
    }


def hiding(board: Board) -> Html:
    is_hidden = bool(board.whole("hide"))
    predicted = _predicted_for_ana(is_hidden)
    errors, description = ANAS_RATINGS - predicted, say("Ana's ratings, and the predictions of them")
    picture = Picture(description, (0.8, 5.2), (len(errors) - 0.5, -0.5), 240, margins=(22, 46, 40, 74))
    picture.x_axis(range(1, 6), say("Stars"))
    picture.text((5.2, -0.5), say("Error"), dx=44, dy=-10, anchor="end", css="soft")
    for n, (column, rating) in enumerate(zip(ANAS_COLUMNS, ANAS_RATINGS, strict=True)):
        picture.text((0.8, n), CLUB.items[column], dx=-4, anchor="end")
        picture.line((predicted[n], n), (rating, n), palette.WARNING, 4)
        picture.dot((predicted[n], n), palette.WHAT, "diamond", 7, hollow=True)
        picture.dot((rating, n), size=4)
        picture.text((5.2, n), signed(errors[n], 1), dx=44, anchor="end", color=palette.WARNING, css="bold")
    worst = int(np.abs(errors).argmax())
    miss = {"miss": strong(fixed(abs(errors[worst]), 1)), "item": CLUB.items[ANAS_COLUMNS[worst]]}
    words = (
        say("With the answer hidden, the model misses by as much as {miss} stars, on {item}.", **miss)
        if is_hidden
        else say("The model has seen every answer. Its worst miss is {miss} stars.", miss=miss["miss"])
    )
    return join(picture.html, controls(board.switch("hide", say("Hide the rating first"))), readout(words))


def _curves(curve: Sequence[Errors], ticks: Sequence[float], title: str, now: int) -> Html:
    """The ticks are evenly spaced, and `now` is a position among them."""
    picture = Picture(say("Training and held-out error"), (-0.3, len(ticks) - 0.7), (0, 2), margins=(30, 8, 40, 44))
    picture.x_axis(range(len(ticks)), title, lambda n: exact(ticks[int(n)]))
    picture.y_axis(np.arange(0, 2.1, 0.5), "RMSE")
    picture.line((now, 0), (now, 2), INK, 1.5)
    series = (say("Training"), palette.USER, "circle"), (say("Held out"), palette.WARNING, "square")
    for n, (label, color, shape) in enumerate(series):
        points = [(place, errors[n]) for place, errors in enumerate(curve)]
        picture.path(points, color, 2.5, dashed=n == 0)
        for point in points:
            picture.dot(point, color, shape, 6 if point[0] == now else 2.5)
        key = n * len(ticks) / 2, 2.17
        picture.dot(key, color, shape)
        picture.text(key, join(label, " ", fixed(curve[now][n])), dx=10, anchor="start", color=color, css="bold")
    return picture.html


def _factors_slider(board: Board, dial: str) -> Html:
    return board.slider(dial, join("K = ", strong(board.whole(dial))))


def factors(board: Board) -> Html:
    curve, now = _along_factors(PENALTIES[0]), FACTORS.index(board.whole("factors"))
    if now < _best(curve):
        words = say("Too simple: more factors would lower both errors.")
    elif now == _best(curve):
        words = say("This K has the lowest held-out error.")
    else:
        words = say(
            "Compared with K = {best}, the training error is better and the held-out error is worse.",
            best=FACTORS[_best(curve)],
        )
    picture = _curves(curve[: now + 1], FACTORS, say("Number of factors, K"), now)  # the rest would give the guess away
    return join(picture, controls(_factors_slider(board, "factors")), readout(words))


def penalty(board: Board) -> Html:
    count, now = board.whole("penalized_factors"), board.whole("penalty")
    curve = _along_penalties(count)
    errors = {"now": strong(fixed(curve[now].held_out)), "lowest": fixed(curve[_best(curve)].held_out)}
    if errors["lowest"] == fixed(curve[now].held_out):
        words = say("The held-out error is {now}. No other λ here does better with this K.", now=errors["now"])
    elif now < _best(curve):
        words = say("The held-out error is {now}. A stronger penalty would bring it down to {lowest}.", **errors)
    else:
        words = say("The held-out error is {now}. A weaker penalty would bring it down to {lowest}.", **errors)
    slider = board.slider("penalty", join("λ = ", strong(exact(PENALTIES[now]))))
    by_penalty = _curves(curve, PENALTIES, say("Penalty λ, with K = {count}", count=count), now)
    title = say("K, with λ = {penalty}", penalty=exact(PENALTIES[now]))
    by_factors = _curves(_along_factors(PENALTIES[now]), FACTORS, title, FACTORS.index(count))
    panels = (by_penalty, controls(slider)), (by_factors, controls(_factors_slider(board, "penalized_factors")))
    return join(side_by_side(*(tag("div", *panel) for panel in panels)), readout(words))


def methods(board: Board) -> Html:
    errors = {name: [_errors(spec, draw).held_out for draw in range(DRAWS)] for name, spec in METHODS.items()}
    means = {name: float(np.mean(draws)) for name, draws in errors.items()}
    ranked, description = sorted(means, key=means.__getitem__), say("Each method's held-out error")
    picture = Picture(description, (0.7, 1.5), (len(ranked) - 0.5, -0.5), 250, margins=(22, 42, 40, 108))
    picture.x_axis((0.8, 1, 1.2, 1.4), say("Held-out RMSE"))
    picture.text((1.5, -0.5), say("Mean"), dx=40, dy=-10, anchor="end", css="soft")
    for n, name in enumerate(ranked):
        picture.text((0.7, n), name, dx=-4, anchor="end")
        picture.line((means[name], n - 0.38), (means[name], n + 0.38), INK, 2.5)
        for error in errors[name]:
            picture.dot((error, n), palette.WARNING, size=3)
        picture.text((1.5, n), fixed(means[name]), dx=40, anchor="end", css="bold")
    words = say(
        "“{best}” has the lowest mean error. It comes first in {wins} of the {draws} tests.",
        best=ranked[0],
        wins=int((np.argmin([errors[name] for name in ranked], axis=0) == 0).sum()),
        draws=DRAWS,
    )
    return join(picture.html, readout(words))


def _scene(board: Board) -> tuple[str, Lesson]:
    spec = replace(_town().sgd, factors=board.whole("penalized_factors"), reg=PENALTIES[board.whole("penalty")])
    return "factors", with_values(_town(), sgd=spec, tab="overfitting")


CHAPTER = Chapter(
    "testing",
    11,
    facts,
    {"hiding": hiding, "factors": factors, "penalty": penalty, "methods": methods},
    _scene,
    {
        "hide": Dial(0, 0, 1),
        "factors": Dial(FACTORS[0], FACTORS[0], FACTORS[-1]),
        "penalized_factors": Dial(FACTORS[-1], FACTORS[0], FACTORS[-1]),
        "penalty": Dial(0, 0, len(PENALTIES) - 1),
    },
)
