"""Moving through a training run."""

from dataclasses import replace
from typing import cast

from cfcore import Moment, Replay
from cfcore.settings import Range
from cfui.lesson.lesson import Lesson, put
from cfui.methods.factors.runs import moment_of, replay_of
from cfui.methods.settings import SETTINGS

STRIDES = {
    "als": {"update": "One row", "half": "Half", "step": "Iteration"},
    "sgd": {"update": "One rating", "step": "Epoch", "ten": "Ten epochs"},
}


def unit_of(lesson: Lesson) -> str:
    return "iteration" if lesson.solver == "als" else "epoch"


def length_path(lesson: Lesson) -> str:
    """The setting that holds the length of the run."""
    return "iterations" if lesson.solver == "als" else "sgd.steps"


def longest_run(lesson: Lesson) -> int:
    return int(cast(Range, SETTINGS[length_path(lesson)].small).most)


def stride_of(lesson: Lesson) -> str:
    return lesson.stride if lesson.stride in STRIDES[lesson.solver] else "step"


def step(lesson: Lesson, direction: int) -> Lesson:
    """One stride forward (1) or back (−1), to the next boundary of that stride. Past its end, the run grows."""
    replay = replay_of(lesson)
    whole, update = moment_of(lesson, replay)
    stride, users = stride_of(lesson), len(lesson.ratings.users)
    if stride == "update":
        target = Moment(*divmod(whole * replay.updates_per_step + update + direction, replay.updates_per_step))
    elif stride == "half" and direction > 0:
        target = Moment(whole, users) if update < users else Moment(whole + 1)
    elif stride == "half":
        target = Moment(whole, users * (update > users)) if update else Moment(whole - 1, users)
    else:
        target = Moment(whole + direction * (10 if stride == "ten" else 1) + (direction < 0 < update))
    needed = min(target.step + bool(target.update), longest_run(lesson))
    if needed > lesson.mf.steps and not replay.divergence:
        lesson = put(lesson, length_path(lesson), needed)
    return replace(lesson, moment=replay_of(lesson).move(target, 0))


def longest_replay(lesson: Lesson) -> Replay:
    return replay_of(put(lesson, length_path(lesson), longest_run(lesson)))


def to_convergence(lesson: Lesson) -> Lesson:
    """Make the run as long as J needs to settle, within the limit, and go to its end."""
    longest = longest_replay(lesson)
    # A run that diverges is not made longer than it takes to show that.
    length = max(longest.end.step + 1, lesson.mf.steps) if longest.divergence else longest.converged_at
    return replace(put(lesson, length_path(lesson), length or longest_run(lesson)), moment=None)
