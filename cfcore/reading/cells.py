"""What the text in one cell is: a number, a way to say "not rated", a slip of the finger, or a word."""

import math
import re
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cfcore.arrays import Mask, Matrix
from cfcore.reading.limits import check_ratings

Cells = NDArray[np.object_]  # stripped text, with "" for a blank
Kinds = NDArray[np.int8]

BLANK, MISSING, NUMBER, TYPO, WORD = range(5)

DECIMAL = r"[-+−–]?(?:\d+(?:\.\d*|,\d+)?|[.,]\d+)(?:[eE][-+]?\d+)?"
# A form's answer may carry a caption: "4 stars", "5 - Loved it", "1 (awful)".
_ANSWER = re.compile(rf"({DECIMAL})(?: ?(?:stars?|★|점)| ?[-–=:(] ?([^\W\d][^\d)]+)\)?)?", re.IGNORECASE)
_NARROW = {wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)}  # ２．５, as East Asian keyboards type 2.5
_TYPO = re.compile(r"[-+.,]?\d[\d.,/ -]{0,3}\D{0,2}")
# What a spreadsheet makes of 4.5 or 4/5 where that is how dates are written: 4-May, May-04, 04. Mai, 4/5/2026.
_MONTH = "(jan|ene|gen|f[eé][bv]|m[aä]r|mrz|a[pbv]r|ma[yig]|mei|ju[nil]|giu|lug|aug|ago|se[pt]|o[ckt]t|nov|d[eéi][cz])"
_DAY_AND_MONTH = re.compile(
    rf"\d\d?[-. ]+{_MONTH}[nlts]?\.?(-\d+)?|{_MONTH}[-. ]+\d\d|\d\d?[월月] ?\d\d?[일日]", re.IGNORECASE
)
_FULL_DATE = re.compile(r"\d{1,4}([-/.])\d\d?\1\d{1,4}([ T]00:00:00)?")
_NOT_RATED = re.compile(
    r"[-–—−_.?]+|#?n[./]? ?a\.?|<na>|nan|null|none|nil|\\n|missing|blank|unknown|unseen|unrated|unwatched|skip(ped)?"
    r"|no (rating|answer|opinion|response|idea)|(i )?(do not|don['’]?t) know|not applicable"
    r"|(i )?(not|never|(have|has|did) ?(not|n['’]?t|never))( yet)? "
    r"(seen?|saw|watch(ed)?|rated?|read|heard|played|tried)( of)?( it| this( \w+)?)?( yet)?\.?"
    r"|k\. ?a\.|#nv|nicht gesehen|pas vu|no (la he )?vist[oa]|[안못] ?(봄|봤\w*|봐\w*)|없음|未視聴|没看过",
    re.IGNORECASE,
)


def number_in(text: str) -> float:
    """The number that a cell holds, with a decimal point or comma, or else NaN."""
    answer = _ANSWER.fullmatch(text.translate(_NARROW))
    if not answer or _NOT_RATED.fullmatch(answer[2] or "") or (answer[2] and is_date(text)):  # "0 - Not seen"
        return math.nan
    return float(answer[1].replace(",", ".").replace("−", "-").replace("–", "-"))


def is_date(text: str) -> bool:
    return bool(_DAY_AND_MONTH.fullmatch(text) or _FULL_DATE.fullmatch(text))


def kind_of(text: str) -> int:
    if not text:
        return BLANK
    if not math.isnan(number_in(text)):
        return NUMBER
    text = text.translate(_NARROW)
    if _DAY_AND_MONTH.fullmatch(text):
        return TYPO
    if _NOT_RATED.fullmatch(text) or _ANSWER.fullmatch(text):
        return MISSING
    return TYPO if _TYPO.fullmatch(text) else WORD


def numbers_in(cells: Cells) -> Matrix:
    return _apply(number_in, cells, np.float64)


def kinds_of(cells: Cells) -> Kinds:
    return _apply(kind_of, cells, np.int8)


def holds_numbers(kinds: Kinds) -> Mask:
    """For each column, whether it is one of numbers."""
    numbers = (kinds == NUMBER).sum(axis=0)
    return (numbers > 0) & (numbers >= (kinds == WORD).sum(axis=0))


def counts_up(cells: Cells) -> bool:
    """Whether the cells run 0, 1, 2, ... or 1, 2, 3, ..., as the numbers of rows and columns do."""
    numbers = numbers_in(cells)
    return bool(len(numbers) and numbers[0] in (0, 1) and (np.diff(numbers) == 1).all())


def too_large_for_ratings(numbers: Matrix, ratings: Matrix) -> Mask:
    """Which numbers are so far above these ratings that they must be ids."""
    return numbers > max(10, 2 * np.nanmax(ratings, initial=0))


def _apply(function: Callable[[str], float], cells: Cells, dtype: type) -> NDArray[Any]:
    # A million cells hold few different texts: look at each only once.
    codes, texts = pd.factorize(cells.ravel(), size_hint=64)
    check_ratings(len(texts))
    return np.fromiter(map(function, texts), dtype=dtype, count=len(texts))[codes].reshape(cells.shape)
