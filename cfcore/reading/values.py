"""From the cells that hold ratings to numbers: which are missing, which are wrong, and when to ask."""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, TypedDict

import numpy as np

from cfcore.arrays import Mask, Matrix, Vector
from cfcore.errors import RatingsError
from cfcore.messages import joined, say
from cfcore.plausibility import DATES, far_off, minus_one_is_blank, zeros_may_be_blanks
from cfcore.reading.cells import NUMBER, TYPO, WORD, Cells, is_date, kind_of, kinds_of, number_in, numbers_in
from cfcore.reading.limits import check_ratings
from cfcore.scale import LARGEST_RATING, checked_scale, guess_scale

Choice = tuple[str, dict[str, Any]]  # an answer in words, and the options that give it
Marker = float | str | Sequence[float | str] | None

NO_RATINGS = say("The file holds no ratings. It needs numbers: a matrix of users and items, or one rating a line.")
MOST_WORDS = 20  # more different words than this are no rating scale
STARS = re.compile(r"[★⭐*]*½?☆*")


class Place(TypedDict):
    """Where a cell stands, as the values of a message."""

    row: int
    names: str  # what the row is about
    column: str


@dataclass(frozen=True)
class Fault:
    """The cells that an error is about, counted from 1: whole rows, whole columns, or the ratings with one text."""

    rows: Sequence[int] = ()
    columns: Sequence[int] = ()
    text: str | None = None


class AmbiguousError(RatingsError):
    """A person must choose how to read a file. `mend` is the argument that does so: by default, the first choice's."""

    def __init__(
        self,
        message: str,
        *choices: Choice,
        mend: str | None = None,
        fault: Fault | None = None,
        words: Sequence[str] = (),
    ) -> None:
        super().__init__(message)
        self.choices, self.fault, self.words = choices, fault or Fault(), tuple(words)
        self.mend = mend or next((name for _, options in choices for name in options), None)


def markers_in(missing: Marker) -> list[str]:
    if missing is None:
        return []
    several = isinstance(missing, Iterable) and not isinstance(missing, str)
    return [str(marker).strip() for marker in (missing if several else [missing])]  # type: ignore[union-attr]


def read_values(
    cells: Cells, place: Callable[..., Place], missing: Marker, scale: Sequence[float] | None, *, is_matrix: bool
) -> tuple[Matrix, list[str]]:
    """The ratings, with NaN where there is none, and notes. `place` says where a cell stands."""

    def first(wrong: Mask) -> tuple[str, Place]:
        position = np.unravel_index(wrong.argmax(), wrong.shape)
        return cells[position][:60], place(*position)

    def fault(wrong: Mask) -> Fault:
        return Fault([int(first(wrong)[1]["row"])], text=str(cells.flat[wrong.argmax()]))

    kinds = kinds_of(cells)
    unreadable = kinds >= TYPO
    if unreadable.any():
        raise _unreadable(
            list(dict.fromkeys(cells[unreadable])), first(unreadable)[1], missing, among_numbers=NUMBER in kinds
        )

    values = numbers_in(cells)
    notes: list[str] = []
    markers = [number_in(text) for text in markers_in(missing)]
    if not any(map(math.isfinite, markers)):  # a number as the marker takes the place of −1
        if (is_blank := minus_one_is_blank(values, scale, is_matrix=is_matrix)) is None:
            cause = say(
                "The only ratings are 1 and -1, so -1 may be a thumb down or mean “not rated”. "
                "It first occurs in row {row} ({names}), column “{column}”.",
                **first(values == -1)[1],
            )
            raise _question(cause, -1, np.array([-1.0, 1.0]), missing, fault(values == -1))
        markers = [-1] if is_blank else []
    for marker in markers:
        if (marked := values == marker).any():
            values[marked] = np.nan
            notes.append(say("Read {marker:g} as “not rated” in {count:,} cell(s).", marker=marker, count=marked.sum()))
    ratings = values[~np.isnan(values)]
    if not len(ratings) and (scale is None or not is_matrix):  # with a scale, names alone make a matrix to fill in
        raise RatingsError(NO_RATINGS)

    low, high = (-LARGEST_RATING, LARGEST_RATING) if scale is None else checked_scale(scale)
    if (outside := (values < low) | (values > high)).any():
        text, where = first(outside)
        choices = [_not_rated(number_in(text), missing)]
        cause = say(
            "The rating {rating} in row {row} ({names}), column “{column}” is outside the scale "
            "{low:.10g} to {high:.10g}.",
            rating=text,
            low=low,
            high=high,
            **where,
        )
        raise AmbiguousError(cause, *choices, mend="scale", fault=fault(outside))
    if scale is None:
        if (stray := far_off(ratings)) is not None:
            text, where = first(values == stray)
            cause = say(
                "{rating} is far from the other ratings. "
                "It occurs {count:,} time(s), first in row {row} ({names}), column “{column}”.",
                rating=text,
                count=(ratings == stray).sum(),
                **where,
            )
            if DATES[0] < stray < DATES[1]:
                cause = joined([cause, say("It may be a date that a spreadsheet made of a rating such as 4.5 or 4/5.")])
            raise _question(cause, stray, ratings, missing, fault(values == stray))
        if is_matrix and missing is None and zeros_may_be_blanks(values):
            cause = say(
                "The matrix has no missing cell, but it has zeros, the first in row {row} ({names}), "
                "column “{column}”.",
                **first(values == 0)[1],
            )
            raise _question(cause, 0, ratings, missing, fault(values == 0))
    check_ratings(len(ratings))
    return values, notes


def _unreadable(words: list[str], where: Place, missing: Marker, *, among_numbers: bool) -> AmbiguousError:
    """The error for cells that hold these texts, of which the first stands at `where`."""
    text = words[0][:60]
    choices: list[Choice] = []
    if is_date(text):
        cause = say(
            "“{text}” in row {row} ({names}), column “{column}” is a date. A spreadsheet turns a rating such as 4.5 "
            "or 4/5 into one. Type the rating again, or give each date its value.",
            text=text,
            **where,
        )
    elif (
        1 < len(words) <= MOST_WORDS
        and all(kind_of(word) == WORD for word in words)
        and (len(text) > 1 or not among_numbers)
    ):
        cause = say(
            "Some ratings are words: {words}. The first is in row {row} ({names}), column “{column}”. "
            "Give each word its value, or say that it means “not rated”.",
            words=joined((say("“{name}”", name=word[:60]) for word in words), ", "),
            **where,
        )
        if all(STARS.fullmatch(word) for word in words):
            counted = {word: len(word.rstrip("☆½")) + 0.5 * ("½" in word) for word in words}
            choices.append((say("Count the stars"), {"values": counted}))
        elif among_numbers:
            choices.append((say("They all mean not rated"), {"missing": (*markers_in(missing), *words)}))
    else:
        cause = say(
            "“{text}” in row {row} ({names}), column “{column}” is not a number. "
            "Give it its value, or else correct the cell or leave it blank.",
            text=text,
            **where,
        )
        choices = [_not_rated(words[0], missing)] if kind_of(text) == WORD else []
    fault = Fault([int(where["row"])], text=words[0])
    return AmbiguousError(cause, *choices, mend="values", fault=fault, words=words[:MOST_WORDS])


def _not_rated(marker: float | str, missing: Marker) -> Choice:
    options = {"missing": marker if missing is None else (*markers_in(missing), marker)}
    if isinstance(marker, str):
        return say("“{word}” means not rated", word=marker[:60]), options
    return say("{number:.10g} means not rated", number=marker), options


def _question(cause: str, value: float, ratings: Vector, missing: Marker, fault: Fault) -> AmbiguousError:
    low, high = guess_scale(ratings)
    is_rating: Choice = (say("{number:g} is a rating", number=value), {"scale": (low, high)})
    advice = say(
        "If {number:g} means “not rated”, set missing to {number:g}. "
        "If it is a rating, set the scale, such as {low:g} to {high:g}.",
        number=value,
        low=low,
        high=high,
    )
    return AmbiguousError(joined([cause, advice]), _not_rated(value, missing), is_rating, fault=fault)
