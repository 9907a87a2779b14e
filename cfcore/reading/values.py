"""From the cells that hold ratings to numbers: which are missing, which are wrong, and when to ask."""

import math
from collections.abc import Callable, Sequence
from typing import Any, TypedDict

import numpy as np

from cfcore.arrays import Mask, Matrix, Vector
from cfcore.errors import RatingsError
from cfcore.messages import joined, say
from cfcore.reading.cells import TYPO, WORD, Cells, kind_of, kinds_of, number_in, numbers_in
from cfcore.reading.limits import check_ratings
from cfcore.reading.table import NO_RATINGS
from cfcore.scale import LARGEST_RATING, checked_scale, guess_scale, minus_one_is_missing

Choice = tuple[str, dict[str, Any]]  # an answer in words, and the options that give it
Marker = float | str | None


class Place(TypedDict):
    """Where a cell stands, as the values of a message."""

    row: int
    names: str  # what the row is about
    column: str


class AmbiguousError(RatingsError):
    """The file can be read in more than one way, and a person must choose."""

    def __init__(self, message: str, *choices: Choice) -> None:
        super().__init__(message)
        self.choices = choices


def read_values(
    cells: Cells, place: Callable[..., Place], missing: Marker, scale: Sequence[float] | None, *, is_matrix: bool
) -> tuple[Matrix, list[str]]:
    """The ratings, with NaN where there is none, and notes. `place` says where a cell stands."""

    def first(wrong: Mask) -> tuple[str, Place]:
        position = np.unravel_index(wrong.argmax(), wrong.shape)
        return cells[position][:60], place(*position)

    unreadable = kinds_of(cells) >= TYPO
    unreadable[unreadable] = cells[unreadable] != str(missing).strip()
    if unreadable.any():
        text, where = first(unreadable)
        choices = [_not_rated(text)] if kind_of(text) == WORD and missing is None else []
        cause = say(
            "“{text}” in row {row} ({names}), column “{column}” is not a number. Correct it, or leave the cell blank.",
            text=text,
            **where,
        )
        raise AmbiguousError(cause, *choices)

    values = numbers_in(cells)
    notes: list[str] = []
    marker = math.nan if missing is None else number_in(str(missing).strip())
    if missing is None and minus_one_is_missing(values, scale):
        marker = -1
    if (marked := values == marker).any():
        values[marked] = np.nan
        notes.append(say("Read {marker:g} as “not rated” in {count:,} cell(s).", marker=marker, count=marked.sum()))
    ratings = values[~np.isnan(values)]
    if not len(ratings) and (scale is None or not is_matrix):  # with a scale, names alone make a matrix to fill in
        raise RatingsError(NO_RATINGS)

    low, high = (-LARGEST_RATING, LARGEST_RATING) if scale is None else checked_scale(scale)
    if (outside := (values < low) | (values > high)).any():
        text, where = first(outside)
        choices = [_not_rated(number_in(text))] if missing is None else []
        cause = say(
            "The rating {rating} in row {row} ({names}), column “{column}” is outside the scale "
            "{low:.10g} to {high:.10g}.",
            rating=text,
            low=low,
            high=high,
            **where,
        )
        raise AmbiguousError(cause, *choices)
    if scale is None:
        if (stray := _far_off(ratings)) is not None:
            text, where = first(values == stray)
            cause = say(
                "{rating} is far from the other ratings. "
                "It occurs {count:,} time(s), first in row {row} ({names}), column “{column}”.",
                rating=text,
                count=(ratings == stray).sum(),
                **where,
            )
            raise _question(cause, stray, ratings, missing)
        if is_matrix and missing is None and len(ratings) == values.size and 0 in ratings:
            cause = say(
                "The matrix has no missing cell, but it has zeros, the first in row {row} ({names}), "
                "column “{column}”.",
                **first(values == 0)[1],
            )
            raise _question(cause, 0, ratings, missing)
    check_ratings(len(ratings))
    return values, notes


def _far_off(ratings: Vector) -> float | None:
    """A value such as 99 or −9 that stands alone, far from all the others."""
    different = np.unique(ratings)
    if len(different) < 2:
        return None
    lowest, highest = different[0], different[-1]
    if highest > 3 * max(5, np.abs(different[:-1]).max()):
        return float(highest)
    only_negative = different[1] >= 0
    if -lowest > (1 if only_negative else 3) * max(5, np.abs(different[1:]).max()):
        return float(lowest)
    return None


def _not_rated(marker: float | str) -> Choice:
    if isinstance(marker, str):
        return say("“{word}” means not rated", word=marker), {"missing": marker}
    return say("{number:.10g} means not rated", number=marker), {"missing": marker}


def _question(cause: str, value: float, ratings: Vector, missing: Marker) -> AmbiguousError:
    low, high = guess_scale(ratings)
    is_rating: Choice = (say("{number:g} is a rating", number=value), {"scale": (low, high)})
    advice = say(
        "If {number:g} means “not rated”, set missing to {number:g}. "
        "If it is a rating, set the scale, such as {low:g} to {high:g}.",
        number=value,
        low=low,
        high=high,
    )
    choices = [_not_rated(value), is_rating] if missing is None else [is_rating]
    return AmbiguousError(joined([cause, advice]), *choices)
