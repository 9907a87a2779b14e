"""A lesson's training runs, and how well their models do."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from cfcore import MF, Moment, Replay
from cfcore.messages import say
from cfcore.methods.factors.experiments import rmse_against
from cfcore.methods.factors.model import MFModel
from cfui.lesson.lesson import Lesson
from cfui.runtime.fitting import replayed

FACTOR_COUNTS = (1, 2, 3, 4, 6, 8)
PENALTIES = (0, 0.1, 0.3, 1, 3, 10)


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
        errors[say("held out")] = rmse_against(np.where(np.isnan(seen), lesson.ratings.to_matrix(), np.nan), predicted)
    if lesson.recipe and np.isnan(seen).any():
        errors["truth"] = rmse_against(np.where(np.isnan(seen), lesson.recipe.truth(), np.nan), predicted)
    return errors


class Sweep(NamedTuple):
    values: Sequence[float]
    errors: dict[str, list[float]]  # for each kind in `errors_of`. NaN where the run diverged


def error_sweeps(lesson: Lesson) -> dict[str, Sweep]:
    """The errors as the run goes on, and at its end under other values of K and of λ."""
    replay, spec = replay_of(lesson), lesson.mf
    steps, counts, regs = (
        sorted(replay.checkpoints),
        sorted({*FACTOR_COUNTS, spec.factors}),
        sorted({*PENALTIES, spec.reg}),
    )
    by_seed = replace(lesson, start=None, rotation=0)  # P and Q set by hand fit only one K
    by_step = [errors_of(lesson, replay.model_at(Moment(step))) for step in steps]

    def sweep(values: Sequence[float], errors: list[dict[str, float]]) -> Sweep:
        return Sweep(values, {kind: [each.get(kind, np.nan) for each in errors] for kind in by_step[0]})

    return {
        "steps": sweep(steps, by_step),
        "factors": sweep(counts, [_final_errors(by_seed, replace(spec, factors=count)) for count in counts]),
        "reg": sweep(regs, [_final_errors(lesson, replace(spec, reg=reg)) for reg in regs]),
    }


def _final_errors(lesson: Lesson, spec: MF) -> dict[str, float]:
    replay = replay_of(lesson, spec)
    return {} if replay.divergence else errors_of(lesson, replay.model_at(replay.end))


def factor_method(lesson: Lesson) -> str:
    """Which method the Factors page shows."""
    return lesson.mf.implicit or lesson.solver
