"""Sentences on how a training run went. Each is read from the run, and any advice has been tried on it."""

from dataclasses import replace

from cfcore import MF, Replay
from cfcore.methods.factors.curves import is_near, is_steady, is_still_falling
from cfcore.methods.factors.training import BLOW_UP
from cfui.lesson.lesson import Lesson
from cfui.methods.factors.runs import replay_of
from cfui.numbers import exact, fixed

RATES = (1, 0.5, 0.2, 0.1, 0.05, 0.02, 0.01, 0.005, 0.002, 0.001)  # down to the least that the control takes
TRIAL_EPOCHS = 50  # a rate is tried for at least so long, since a short run can end just before it blows up
SAME_VALLEY = 1e-3  # two minima whose J differ by less than this share are taken to be one


def divergence(lesson: Lesson, replay: Replay) -> str:
    return (
        f"SGD diverged in epoch {replay.end.step + 1}: J grew to over {BLOW_UP:,} times its start. "
        f"{_rate_advice(lesson, replay.spec)}"
    )


def _rate_advice(lesson: Lesson, spec: MF) -> str:
    """The largest lower rate under which this run is steady, for a run that is not."""
    for rate in (rate for rate in RATES if rate < spec.learning_rate):
        trial = replay_of(lesson, replace(spec, learning_rate=rate, steps=max(spec.steps, TRIAL_EPOCHS)))
        if is_steady(trial):
            return (
                f"Lower the learning rate: with η = {exact(rate)}, this run is steady and ends at "
                f"J = {fixed(trial.losses[spec.steps].objective)}."
            )
    return f"Even at the lowest learning rate, η = {exact(RATES[-1])}, SGD is unsteady here. ALS needs no such rate."


def race(lesson: Lesson, runs: dict[str, Replay], floors: dict[str, float | None]) -> str:
    """How each solver's run ended, and whether the two are in one valley. `floors` are the valleys' bottoms."""
    sentences = [_ending(lesson, name, run, floors[name]) for name, run in runs.items()]
    first, second = floors.values()
    if first is None or second is None or any(_swings(run, floors[name]) for name, run in runs.items()):
        return " ".join(sentences)
    if abs(first - second) > max(SAME_VALLEY * max(first, second), 0.01):
        valleys = "The two bottoms differ: J has more than one valley, and each solver went down its own."
    else:
        valleys = "The two bottoms are equally low."
    return " ".join([*sentences, valleys])


def _has_arrived(run: Replay, floor: float | None) -> bool:
    return floor is not None and is_near(run.losses[-1].objective, floor)


def _swings(run: Replay, floor: float | None) -> bool:
    return run.spec.solver == "sgd" and not is_steady(run) and not _has_arrived(run, floor)


def _ending(lesson: Lesson, solver: str, run: Replay, floor: float | None) -> str:
    end = fixed(run.losses[-1].objective)
    if run.divergence:
        return divergence(lesson, run)
    if _has_arrived(run, floor):
        return f"{solver} ends at J = {end}, close to the bottom of its valley."
    if _swings(run, floor):
        return f"{solver} overshoots: J climbs as well as falls, and ends at {end}. {_rate_advice(lesson, run.spec)}"
    if is_still_falling(run):
        return f"{solver} ends at J = {end}, and is still going down."
    return f"{solver} has leveled off at J = {end}, short of the bottom."


def typed_start(lesson: Lesson) -> str:
    """What the solver makes of P and Q set by hand, and of the random start."""
    typed, drawn = replay_of(lesson), replay_of(replace(lesson, start=None))
    return " ".join(
        [
            f"Your P and Q score J = {fixed(typed.losses[0].objective)}.",
            "From them, training diverges."
            if typed.divergence
            else f"From them, training ends at {fixed(typed.losses[-1].objective)}.",
            "From the random start, it diverges."
            if drawn.divergence
            else f"From the random start, it ends at {fixed(drawn.losses[-1].objective)}.",
        ]
    )
