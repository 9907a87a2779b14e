"""A lesson's training runs, and how well their models do."""

import numpy as np

from cfcore import MF, Moment, Replay
from cfcore.methods.factors.experiments import rmse_against
from cfcore.methods.factors.model import MFModel
from cfui.lesson.lesson import Lesson
from cfui.runtime.fitting import replayed


def replay_of(lesson: Lesson, spec: MF | None = None) -> Replay:
    """The lesson's training run, or another from the same ratings and start."""
    return replayed(spec or lesson.mf, lesson.factorized, lesson.start, lesson.rotation)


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


def factor_method(lesson: Lesson) -> str:
    """Which method the Factors page shows."""
    return lesson.mf.implicit or lesson.solver
