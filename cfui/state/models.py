"""Fitted models for a lesson. A spec and the ratings' content are the key, so visitors can share the results."""

import threading
from dataclasses import replace
from typing import Any

import numpy as np
from cachetools import LRUCache, cached

from cfcore import KNN, MF, Baseline, Moment, Ratings, Replay
from cfcore.baseline import BaselineModel
from cfcore.experiments import rmse_against
from cfcore.factors import starting_factors
from cfcore.knn import KNNModel
from cfcore.mf import MFModel
from cfcore.model import Explanation, Model
from cfui.state.lesson import Lesson, Rows

CACHE_BYTES = 20_000_000  # for each of the three caches


def _bytes_of_model(model: Model[Explanation]) -> int:
    return 10_000 + 200 * len(model.ratings)


def _bytes_of_replay(replay: Replay) -> int:
    checkpoint = 1_000 + 16 * replay.spec.factors * sum(replay.training.ratings.shape)
    return 200 * len(replay.training.ratings) + 150 * len(replay.losses) + checkpoint * len(replay.checkpoints)


@cached(LRUCache(CACHE_BYTES, _bytes_of_model), lock=threading.Lock())
def baseline_model(spec: Baseline, ratings: Ratings) -> BaselineModel:
    return spec.fit(ratings)


@cached(LRUCache(CACHE_BYTES, _bytes_of_model), lock=threading.Lock())
def knn_model(spec: KNN, ratings: Ratings) -> KNNModel:
    return spec.fit(ratings)


@cached(LRUCache(CACHE_BYTES, _bytes_of_replay), lock=threading.Lock())
def _replay(spec: MF, ratings: Ratings, start: tuple[Rows, Rows] | None, rotation: int) -> Replay:
    return Replay(spec, ratings, _turned(spec, ratings, start, rotation) if rotation else start)


def _turned(spec: MF, ratings: Ratings, start: tuple[Rows, Rows] | None, degrees: int) -> tuple[Any, Any]:
    factors, cos, sin = starting_factors(spec, ratings, start), np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    turn = np.array([[cos, sin], [-sin, cos]])
    return factors.P @ turn, factors.Q @ turn


def replay_of(lesson: Lesson, spec: MF | None = None) -> Replay:
    """The lesson's training run, or another from the same ratings and start."""
    return _replay(spec or lesson.mf, lesson.factorized, lesson.start, lesson.rotation)


def moment_of(lesson: Lesson, replay: Replay) -> Moment:
    return replay.end if lesson.moment is None else replay.move(lesson.moment, 0)


def model_on_show(lesson: Lesson) -> MFModel:
    """The factor model at the step that the lesson shows."""
    replay = replay_of(lesson)
    return replay.model_at(moment_of(lesson, replay))


def errors_of(lesson: Lesson, model: MFModel) -> dict[str, float]:
    """RMSE on the training ratings, on those held out, and against the truth behind a generated matrix."""
    predicted, seen = model.clip(model.estimate_all().values), lesson.visible.without(lesson.held_out).to_matrix()
    errors = {"training": rmse_against(seen, predicted)}
    if lesson.held_out:
        errors["held out"] = rmse_against(np.where(np.isnan(seen), lesson.ratings.to_matrix(), np.nan), predicted)
    if lesson.recipe and np.isnan(seen).any():
        errors["truth"] = rmse_against(np.where(np.isnan(seen), lesson.recipe.truth(), np.nan), predicted)
    return errors


def spec_of(lesson: Lesson, method: str) -> Baseline | KNN | MF:
    """One of settings.METHODS, under the lesson's settings."""
    match method:
        case "baseline":
            return lesson.knn.baseline
        case "user" | "item":
            return replace(lesson.knn, by=method)
        case "als":
            return lesson.als
        case "sgd":
            return replace(lesson.sgd, implicit=None)  # each form of SVD++ is a method of its own
    return replace(lesson.sgd, implicit=method)


def factor_method(lesson: Lesson) -> str:
    """Which of settings.METHODS the Factors page shows."""
    return lesson.mf.implicit or lesson.solver


def model_of(lesson: Lesson, spec: Baseline | KNN | MF) -> Model[Explanation]:
    """Fully trained, or as far as training got before it diverged."""
    if isinstance(spec, MF):
        replay = replay_of(lesson, spec)
        return replay.model_at(replay.end)
    return knn_model(spec, lesson.visible) if isinstance(spec, KNN) else baseline_model(spec, lesson.visible)
