"""Judges what a learner entered for one step, and names the slip behind a wrong answer."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cfcore.arrays import Vector
from cfui.numbers import parse_number
from cfui.practice.exercise import MARGIN, Part, distance
from cfui.practice.slips import Slip

SLIP_ROOM = 0.02  # whoever slips also rounds


@dataclass(frozen=True)
class Verdict:
    right: bool
    message: str
    slips: tuple[Slip, ...] = ()


def check(part: Part, entered: Sequence[str]) -> Verdict | None:
    """`entered` is the text of each box, or the chosen names. None if the step has not been tried."""
    if not any(text.strip() for text in entered):
        return None
    try:
        values = _read(part, entered)
    except ValueError as error:
        return Verdict(False, str(error))
    if part.miss(values) <= 0:
        is_close = distance(values, part.right) < MARGIN
        detail = f", allowing for rounding. More exactly, {part.written(part.right, 3)}"
        return Verdict(True, f"Right{'' if is_close else detail}.")
    if slips := _matching_slips(part, values):
        advice = " ".join(dict.fromkeys(slip.advice for slip in slips))
        return Verdict(False, f"It looks as if you {', or '.join(slip.deed for slip in slips)}. {advice}", slips)
    good = (part.low <= values) & (values <= part.high)
    if good.any() and not part.ask.choices:
        wrong = [box for box, is_good in zip(part.ask.boxes, good, strict=True) if not is_good]
        return Verdict(False, f"Partly right. Look again at {' and '.join(wrong)}.")
    return Verdict(False, "Not yet. Go through this step again.")


def _read(part: Part, entered: Sequence[str]) -> Vector:
    if part.ask.choices:
        return np.array([float(name in entered) for name in part.ask.choices])
    if len(entered) != len(part.right) or not all(text.strip() for text in entered):
        raise ValueError("Fill in every box of this step.")
    try:
        return np.array([parse_number(text) for text in entered])
    except ValueError as error:
        raise ValueError(f"{error} Write it like “3.62”, “3,62” or “7/2”.") from None


def _matching_slips(part: Part, values: Vector) -> tuple[Slip, ...]:
    """The nearest slip, and any that come to the same. One that rounding could explain is never named."""
    near = {}
    for slip, slipped in part.slips.items():
        size, gap = distance(slipped, part.right), distance(values, slipped)
        if part.miss(slipped) > 0 and gap <= min(SLIP_ROOM * (1 + size) + part.reach, size / 2):
            near[slip] = gap
    return tuple(slip for slip, gap in near.items() if gap <= min(near.values()) + MARGIN)
