"""Fitted models and training runs. A spec and the ratings' content are the key, so visitors can share the results."""

import threading
from typing import Any, Protocol, TypeVar, cast

import numpy as np
from cachetools import LRUCache, cached

from cfcore import MF, Ratings, Replay
from cfcore.methods.factors.parameters import starting_factors
from cfcore.model import Explanation, Model, Spec
from cfui.lesson.lesson import Rows

CACHE_BYTES = 30_000_000  # for each of the two caches

Fit = TypeVar("Fit", bound=Model[Any], covariant=True)


class Fits(Protocol[Fit]):
    def fit(self, ratings: Ratings) -> Fit: ...


def _bytes_of_model(model: Model[Explanation]) -> int:
    return 10_000 + 200 * len(model.ratings)


def _bytes_of_replay(replay: Replay) -> int:
    checkpoint = 1_000 + 16 * replay.spec.factors * sum(replay.training.ratings.shape)
    return 200 * len(replay.training.ratings) + 150 * len(replay.losses) + checkpoint * len(replay.checkpoints)


@cached(LRUCache(CACHE_BYTES, _bytes_of_model), lock=threading.Lock())
def _fitted(spec: Spec, ratings: Ratings) -> Any:
    return spec.fit(ratings)


def fitted(spec: Fits[Fit], ratings: Ratings) -> Fit:
    return cast(Fit, _fitted(spec, ratings))


@cached(LRUCache(CACHE_BYTES, _bytes_of_replay), lock=threading.Lock())
def replayed(spec: MF, ratings: Ratings, start: tuple[Rows, Rows] | None, rotation: int) -> Replay:
    return Replay(spec, ratings, _turned(spec, ratings, start, rotation) if rotation else start)


def _turned(spec: MF, ratings: Ratings, start: tuple[Rows, Rows] | None, degrees: int) -> tuple[Any, Any]:
    factors, cos, sin = starting_factors(spec, ratings, start), np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    turn = np.array([[cos, sin], [-sin, cos]])
    return factors.P @ turn, factors.Q @ turn
