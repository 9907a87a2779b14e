"""The loss J as a hill over Ana's two numbers, with everyone else and every film held where training left them."""

from dataclasses import replace
from functools import cache, lru_cache

import numpy as np

from cfcore import Ratings, Replay
from cfcore.arrays import Matrix
from cfcore.methods.factors.als import ALS, Solve
from cfcore.methods.factors.parameters import Factors
from cfcore.methods.factors.sgd import SGD, Update
from cfcore.slicing import cut
from cfui.features.learn.board import Point
from cfui.features.learn.club import CLUB, ROW
from cfui.lesson.examples import default_lesson
from cfui.runtime.fitting import replayed

SPEC = default_lesson().sgd
ROTATION = 75  # changes no prediction, and brings the bottom of the hill to the middle of a square map
FILMS: list[int] = CLUB.columns[CLUB.span(ROW)].tolist()
EPOCHS = 5


def run(rate: float = SPEC.learning_rate) -> Replay:
    """The whole club's training, in which the films move too."""
    return replayed(replace(SPEC, learning_rate=rate), CLUB, None, ROTATION)


@cache
def _trained() -> Factors:
    return run().factors_at(run().end)


def _with_ana_at(place: Point) -> Factors:
    factors = _trained().copy()
    factors.P[ROW] = place
    return factors


def height(place: Point) -> float:
    return run().training.loss(_with_ana_at(place)).objective


@cache
def bottom() -> Solve:
    """Ana's ALS solve."""
    solver = ALS(replace(SPEC, solver="als"), CLUB)
    solver.advance(after := _trained().copy(), step=0, updates=ROW + 1)
    return solver.describe(_trained(), after, update=ROW)


def lowest() -> float:
    return height(tuple(bottom().after))


@cache
def contour(level: float) -> Matrix:
    """J exceeds its lowest by dᵀ(QᵀQ + λI)d at an offset d from the bottom, so a contour is an ellipse."""
    angles = np.linspace(0, 2 * np.pi, 73)
    directions = np.column_stack([np.cos(angles), np.sin(angles)])
    steepness = ((directions @ bottom().gram) * directions).sum(axis=1)
    return bottom().after + directions * np.sqrt((level - lowest()) / steepness)[:, None]


@cache
def _beginning_at(column: int) -> tuple[Ratings, list[int], list[int]]:
    """An epoch begins at the top left, so Ana's rating of this film is moved there."""
    rows, columns = (np.roll(range(count), -n).tolist() for count, n in zip(CLUB.shape, (ROW, column), strict=True))
    return cut(CLUB, rows, columns), rows, columns


def step(place: Point, column: int, rate: float) -> Update:
    """The update for Ana's rating of one film. She and the film are row 0 of its factors."""
    (ratings, rows, columns), factors = _beginning_at(column), _with_ana_at(place)
    before = factors._replace(P=factors.P[rows], Q=factors.Q[columns])
    return SGD(replace(SPEC, learning_rate=rate), ratings).describe(before, before, step=0, update=0)


@lru_cache(256)
def walk(start: Point, rate: float) -> tuple[Matrix, list[float]]:
    """Ana's place, and J, at the start and after each step."""
    places = [start]
    for column in FILMS * EPOCHS:
        places.append(tuple(step(places[-1], column, rate).after.P[0]))
    return np.array(places), [height(place) for place in places]
