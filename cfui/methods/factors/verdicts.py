"""Sentences on how a training run went. Each is read from the run, and any advice has been tried on it."""

from dataclasses import replace

from cfcore import MF, Replay
from cfcore.messages import joined, say
from cfcore.methods.factors.curves import is_near, is_steady, is_still_falling
from cfcore.methods.factors.training import BLOW_UP
from cfui.lesson.lesson import Lesson
from cfui.methods.factors.runs import replay_of
from cfui.numbers import exact, fixed

RATES = (1, 0.5, 0.2, 0.1, 0.05, 0.02, 0.01, 0.005, 0.002, 0.001)  # down to the least that the control takes
TRIAL_EPOCHS = 50  # a rate is tried for at least so long, since a short run can end just before it blows up
SAME_VALLEY = 1e-3  # two minima whose J differ by less than this share are taken to be one


def divergence(lesson: Lesson, replay: Replay) -> str:
    blow_up = say(
        "SGD diverged in epoch {epoch}: J grew to over {ratio:,} times its start.",
        epoch=replay.end.step + 1,
        ratio=BLOW_UP,
    )
    return joined([blow_up, _rate_advice(lesson, replay.spec)])


def _rate_advice(lesson: Lesson, spec: MF) -> str:
    """The largest lower rate under which this run is steady, for a run that is not."""
    for rate in (rate for rate in RATES if rate < spec.learning_rate):
        trial = replay_of(lesson, replace(spec, learning_rate=rate, steps=max(spec.steps, TRIAL_EPOCHS)))
        if is_steady(trial):
            return say(
                "Lower the learning rate: with η = {rate}, this run is steady and ends at J = {loss}.",
                rate=exact(rate),
                loss=fixed(trial.losses[spec.steps].objective),
            )
    return say(
        "Even at the lowest learning rate, η = {rate}, SGD is unsteady here. ALS needs no such rate.",
        rate=exact(RATES[-1]),
    )


def race(lesson: Lesson, runs: dict[str, Replay], floors: dict[str, float | None]) -> str:
    """How each solver's run ended, and whether the two are in one valley. `floors` are the valleys' bottoms."""
    sentences = [_ending(lesson, name, run, floors[name]) for name, run in runs.items()]
    first, second = floors.values()
    if first is None or second is None or any(_swings(run, floors[name]) for name, run in runs.items()):
        return joined(sentences)
    if abs(first - second) > max(SAME_VALLEY * max(first, second), 0.01):
        valleys = say("The two bottoms differ: J has more than one valley, and each solver went down its own.")
    else:
        valleys = say("The two bottoms are equally low.")
    return joined([*sentences, valleys])


def _has_arrived(run: Replay, floor: float | None) -> bool:
    return floor is not None and is_near(run.losses[-1].objective, floor)


def _swings(run: Replay, floor: float | None) -> bool:
    return run.spec.solver == "sgd" and not is_steady(run) and not _has_arrived(run, floor)


def _ending(lesson: Lesson, solver: str, run: Replay, floor: float | None) -> str:
    end = fixed(run.losses[-1].objective)
    if run.divergence:
        return divergence(lesson, run)
    if _has_arrived(run, floor):
        return say("{solver} ends at J = {loss}, close to the bottom of its valley.", solver=solver, loss=end)
    if _swings(run, floor):
        swing = say("{solver} overshoots: J climbs as well as falls, and ends at {loss}.", solver=solver, loss=end)
        return joined([swing, _rate_advice(lesson, run.spec)])
    if is_still_falling(run):
        return say("{solver} ends at J = {loss}, and is still going down.", solver=solver, loss=end)
    return say("{solver} has leveled off at J = {loss}, short of the bottom.", solver=solver, loss=end)


def typed_start(lesson: Lesson) -> str:
    """What the solver makes of P and Q set by hand, and of the random start."""
    typed, drawn = replay_of(lesson), replay_of(replace(lesson, start=None))
    return joined(
        [
            say("Your P and Q score J = {loss}.", loss=fixed(typed.losses[0].objective)),
            say("From them, training diverges.")
            if typed.divergence
            else say("From them, training ends at {loss}.", loss=fixed(typed.losses[-1].objective)),
            say("From the random start, it diverges.")
            if drawn.divergence
            else say("From the random start, it ends at {loss}.", loss=fixed(drawn.losses[-1].objective)),
        ]
    )
