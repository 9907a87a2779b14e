"""The rating scale: its lowest and highest value."""

import math
from collections.abc import Sequence

from cfcore.arrays import Vector
from cfcore.errors import RatingsError
from cfcore.messages import say

Scale = tuple[float, float]

USUAL_SCALES: tuple[Scale, ...] = ((0, 1), (1, 5), (0.5, 5), (0, 5), (1, 7), (1, 10), (0, 10))
LARGEST_RATING = 1_000_000  # beyond this a number is an id or a timestamp, and its squares lose precision


def guess_scale(values: Vector) -> Scale:
    """The first usual scale that holds every rating, or else their range, widened to whole numbers."""
    lowest, highest = float(values.min(initial=math.inf)), float(values.max(initial=-math.inf))
    for low, high in USUAL_SCALES:
        if low <= lowest and highest <= high:
            return float(low), float(high)
    low = min(math.floor(lowest), LARGEST_RATING - 1)
    return float(low), float(max(math.ceil(highest), low + 1))


def checked_scale(scale: Sequence[float]) -> Scale:
    try:
        low, high = (float(end) for end in scale)
    except (TypeError, ValueError, OverflowError):
        raise RatingsError(say("scale must be two numbers, such as (1, 5), not {value}.", value=repr(scale))) from None
    if not -LARGEST_RATING <= low < high <= LARGEST_RATING:
        raise RatingsError(
            say(
                "The scale must run from a lower to a higher number, within ±{largest:,}, not {low:g} to {high:g}.",
                largest=LARGEST_RATING,
                low=low,
                high=high,
            )
        )
    return low, high


def minus_one_is_missing(values: Vector, scale: Sequence[float] | None) -> bool:
    """People type −1 for "not rated", unless the scale includes it or other negative ratings show that it does."""
    if scale is not None:
        low, high = checked_scale(scale)
        return not low <= -1 <= high
    return not bool(((values < 0) & (values != -1)).any())


def clipped(value: float, scale: Scale) -> float:
    return min(max(value, scale[0]), scale[1])
