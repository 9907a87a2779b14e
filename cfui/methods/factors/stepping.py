"""Moving through a training run."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import cast

from cfcore import Moment, Replay
from cfcore.messages import say
from cfcore.methods.factors.parameters import Loss
from cfcore.settings import Range
from cfui.lesson.lesson import Lesson, put
from cfui.methods.factors.runs import moment_of, replay_of
from cfui.methods.settings import SETTINGS


@dataclass(frozen=True)
class Pace:
    """How a solver's run is counted and spoken of. The messages are still to be given their values."""

    strides: dict[str, str]
    unit: str
    after: Callable[[int, int], str]  # a step, of so many
    within: Callable[[int, int, int], str]  # a step, and the updates done of so many
    diverges: Callable[[int], str]
    converged: Callable[[int], str]
    unsettled: Callable[[int], str]


PACES = {
    "als": Pace(
        {"update": say("One row"), "half": say("Half"), "step": say("Iteration")},
        say("Iteration"),
        lambda step, steps: say("After iteration {step} of {steps}", step=step, steps=steps),
        lambda step, done, count: say(
            "In iteration {step}, {done} of {count} rows solved", step=step, done=done, count=count
        ),
        lambda step: say("This run does not converge: it diverges in iteration {step}.", step=step),
        lambda step: say(
            "Converged in iteration {step}: from here, a step changes J by less than a millionth of it.", step=step
        ),
        lambda step: say("J had not settled by iteration {step}, which is the limit.", step=step),
    ),
    "sgd": Pace(
        {"update": say("One rating"), "step": say("Epoch"), "ten": say("Ten epochs")},
        say("Epoch"),
        lambda step, steps: say("After epoch {step} of {steps}", step=step, steps=steps),
        lambda step, done, count: say(
            "In epoch {step}, {done} of {count} ratings read", step=step, done=done, count=count
        ),
        lambda step: say("This run does not converge: it diverges in epoch {step}.", step=step),
        lambda step: say(
            "Converged in epoch {step}: from here, a step changes J by less than a millionth of it.", step=step
        ),
        lambda step: say("J had not settled by epoch {step}, which is the limit.", step=step),
    ),
}


def pace_of(lesson: Lesson) -> Pace:
    return PACES[lesson.solver]


def length_path(lesson: Lesson) -> str:
    """The setting that holds the length of the run."""
    return "iterations" if lesson.solver == "als" else "sgd.steps"


def longest_run(lesson: Lesson) -> int:
    return int(cast(Range, SETTINGS[length_path(lesson)].small).most)


def stride_of(lesson: Lesson) -> str:
    return lesson.stride if lesson.stride in pace_of(lesson).strides else "step"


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


def losses_of(replay: Replay) -> tuple[list[float], list[Loss]]:
    """Times, and the loss at each: after every step, and on the way into a divergence."""
    last = [frame for frame in replay.frames if frame.update]
    return (
        [*map(float, range(len(replay.losses))), *map(replay.time_of, last)],
        [*replay.losses, *(replay.training.loss(replay.factors_at(frame)) for frame in last)],
    )


def longest_replay(lesson: Lesson) -> Replay:
    return replay_of(put(lesson, length_path(lesson), longest_run(lesson)))


def to_convergence(lesson: Lesson) -> Lesson:
    """Make the run as long as J needs to settle, within the limit, and go to its end."""
    longest = longest_replay(lesson)
    # A run that diverges is not made longer than it takes to show that.
    length = max(longest.end.step + 1, lesson.mf.steps) if longest.divergence else longest.converged_at
    return replace(put(lesson, length_path(lesson), length or longest_run(lesson)), moment=None)
