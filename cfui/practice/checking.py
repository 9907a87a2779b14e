"""Judges what a learner entered for one step, and names the slip behind a wrong answer."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from cfcore.arrays import Matrix, Vector
from cfcore.messages import joined, listing, say
from cfui.numbers import parse_number
from cfui.practice.exercise import MARGIN, Exercise, Part, distance
from cfui.practice.roaming import Written
from cfui.practice.slips import Slip

SLIP_ROOM = 0.02  # whoever slips also rounds
CARRY_ROOM = 0.015


@dataclass(frozen=True)
class Verdict:
    right: bool
    message: str
    slips: tuple[Slip, ...] = ()
    carried: bool = False  # the number is off, but only through a mistake in an earlier step


def check_steps(exercise: Exercise, entered: Mapping[str, Sequence[str]]) -> dict[str, Verdict | None]:
    """A verdict for each step, in the light of the steps before it."""
    verdicts: dict[str, Verdict | None] = {}
    written: dict[str, Written] = {}
    named: dict[Slip, int] = {}  # the step at which each slip was first named
    for number, part in enumerate(exercise.parts, 1):
        step = part.ask.key
        verdict = verdicts[step] = check(part, entered.get(step, []))
        try:
            values = _read(part, entered.get(step, []))
        except ValueError:
            continue
        if verdict is None:
            continue
        if not verdict.right and written:
            is_sound = all(each.right for each in written.values())
            if _gap(exercise.going_on(written, step), values) <= (MARGIN if is_sound else CARRY_ROOM):
                message = say("This follows correctly from your answers above. It will change when you mend them.")
                verdict = _right(part, values) if is_sound else Verdict(False, message, carried=True)
            elif earlier := [named[slip] for slip in _near_slips(part, values) if slip in named]:
                message = say(
                    "This is done correctly, apart from the slip that is named in step {step}.", step=min(earlier)
                )
                verdict = Verdict(False, message, carried=True)
        named = dict.fromkeys(verdict.slips, number) | named
        verdicts[step], written[step] = verdict, Written(values, verdict.right)
    return verdicts


def check(part: Part, entered: Sequence[str]) -> Verdict | None:
    """`entered` is the text of each box, or the chosen names. None if the step has not been tried."""
    if not any(text.strip() for text in entered):
        return None
    try:
        values = _read(part, entered)
    except ValueError as error:
        return Verdict(False, str(error))
    if part.miss(values) <= 0:
        return _right(part, values)
    if near := _near_slips(part, values):  # the nearest, and any that come to the same
        slips = tuple(slip for slip, gap in near.items() if gap <= min(near.values()) + MARGIN)
        return Verdict(False, joined([_diagnosis(slips), *dict.fromkeys(slip.advice for slip in slips)]), slips)
    good = (part.low <= values) & (values <= part.high)
    if good.any() and not part.ask.choices:
        wrong = [box for box, is_good in zip(part.ask.boxes, good, strict=True) if not is_good]
        return Verdict(False, say("Partly right. Look again at {symbols}.", symbols=listing(wrong)))
    return Verdict(False, say("Not yet. Go through this step again."))


def _diagnosis(slips: Sequence[Slip]) -> str:
    if len(slips) == 1:
        return slips[0].diagnosis
    return say(
        "It looks as if you made one of these slips: {slips}.", slips=joined((slip.deed for slip in slips), "; ")
    )


def _right(part: Part, values: Vector) -> Verdict:
    if distance(values, part.right) < MARGIN:
        return Verdict(True, say("Right."))
    return Verdict(
        True, say("Right, allowing for rounding. More exactly, {values}.", values=part.written(part.right, 3))
    )


def _gap(ways: Matrix, values: Vector) -> float:
    """To the nearest row."""
    return float(np.abs(ways - values).max(axis=1).min(initial=np.inf))


def _read(part: Part, entered: Sequence[str]) -> Vector:
    if part.ask.choices:
        return np.array([float(name in entered) for name in part.ask.choices])
    if len(entered) != len(part.right) or not all(text.strip() for text in entered):
        raise ValueError(say("Fill in every box of this step."))
    try:
        return np.array([parse_number(text) for text in entered])
    except ValueError as error:
        raise ValueError(joined([str(error), say("Write it like “3.62”, “3,62” or “7/2”.")])) from None


def _near_slips(part: Part, values: Vector) -> dict[Slip, float]:
    """The slips that could lead here, and how far off each is. One that allowed rounding could explain is left out."""
    near = {}
    for slip, slipped in part.slips.items():
        size, gap = distance(slipped, part.right), distance(values, slipped)
        if part.miss(slipped) > 0 and gap <= min(SLIP_ROOM * (1 + size) + part.reach, size / 2):
            near[slip] = gap
    for slip, ways in reversed(part.coarse.items()):  # each includes the ways of the next
        if (gap := _gap(ways, values)) <= CARRY_ROOM:
            return near | {slip: gap}
    return near
