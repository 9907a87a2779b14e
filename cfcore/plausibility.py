"""Signs that numbers are not the ratings they are taken for. A matrix here has NaN in its blanks."""

from collections.abc import Sequence

import numpy as np

from cfcore.arrays import Mask, Matrix, Vector
from cfcore.scale import minus_one_is_missing

DATES = (30_000, 60_000)  # a spreadsheet stores a date as its days since 1900
MANY = 20  # ratings, enough to show what is usual among them


def far_off(ratings: Vector) -> float | None:
    """A value such as 99 or −9 that stands alone, far from all the others."""
    different = np.unique(ratings)
    if len(different) < 2:
        return None
    lowest, highest = different[0], different[-1]
    if highest > 3 * max(5, np.abs(different[:-1]).max()):
        is_marker = not f"{highest:.0f}".strip("9") or (DATES[0] < highest < DATES[1] and different[-2] <= 100)
        if is_marker or not _has_long_tail(ratings[ratings < highest]):
            return float(highest)
    # Several such values stand out only from what is plainly stars, as counts leave gaps too.
    large, rest = different[different > 30], ratings[ratings <= 30]
    if len(large) and len(rest) > len(large) and rest.max() <= 10:
        are_dates = DATES[0] < large[0] and highest < DATES[1]
        if are_dates or (len(large) <= 3 and len(rest) >= MANY and not _are_counts(rest)):
            return float(highest)
    only_negative = different[1] >= 0
    if -lowest > (1 if only_negative else 3) * max(5, np.abs(different[1:]).max()):
        return float(lowest)
    return None


def zeros_may_be_blanks(matrix: Matrix) -> bool:
    """A matrix with zeros and no blank is what `fillna(0)` leaves."""
    return bool((matrix == 0).any() and not np.isnan(matrix).any())


def minus_one_is_blank(values: Matrix, scale: Sequence[float] | None, *, is_matrix: bool) -> bool | None:
    """Whether −1 means "not rated", or None if only a person can tell.

    Beside nothing but 1, it may be a thumb down. It is surely the blank only in a matrix that has no other blanks.
    """
    if scale is None and (values == -1).any():
        blank = np.isnan(values)
        if (blank | (np.abs(values) == 1)).all() and (blank.any() or not is_matrix):
            return None
    return minus_one_is_missing(values, scale)


def id_columns(matrix: Matrix) -> Mask:
    """The columns that number the rows: whole, all different, and either counting up or far above the rest."""
    height, width = matrix.shape
    if height < 2 or width < 2:
        return np.zeros(width, dtype=bool)
    different = (matrix == np.round(matrix)).all(axis=0) & (np.diff(np.sort(matrix, axis=0), axis=0) > 0).all(axis=0)
    counting = (np.diff(matrix, axis=0) == 1).all(axis=0) & (height > 5)
    return different & (counting | off_scale_columns(matrix))


def off_scale_columns(matrix: Matrix) -> Mask:
    """The columns beyond the range that the others share, as ages are among stars. For rows, pass `matrix.T`."""
    counts = np.isfinite(matrix).sum(axis=0)
    none = np.zeros(len(counts), dtype=bool)
    if np.count_nonzero(counts) < 2:
        return none
    for top in (5, 10, 100):
        if (odd := _beyond(matrix, top)).any():
            return odd
    # On any other scale, all of a column must be far above all the rest.
    tops, bottoms = np.fmax.reduce(np.abs(matrix), axis=0), np.fmin.reduce(np.abs(matrix), axis=0)
    odd = (counts > 1) & (bottoms > 5 * max(10, np.nanmedian(tops) if len(tops) > 2 else np.nanmin(tops)))
    rest = np.fmax.reduce(tops[~odd], initial=0)
    return odd if odd.any() and bottoms[odd].min() > 5 * rest else none


def _beyond(matrix: Matrix, top: int) -> Mask:
    """The columns that leave 0 to `top`, if all the others keep to it."""
    none = np.zeros(matrix.shape[1], dtype=bool)
    beyond = (matrix > top) | ((matrix < 0) & (matrix != -1))
    crossing = _mostly(beyond, np.isfinite(matrix))  # a row of totals says nothing about the columns
    matrix, beyond = matrix[~crossing], beyond[~crossing]
    rated = np.isfinite(matrix)
    counts, outside = rated.sum(axis=0), beyond.sum(axis=0)
    odd = outside > 1
    if not odd.any():
        return none
    rest, strays = matrix[:, ~odd][rated[:, ~odd] & ~beyond[:, ~odd]], outside[~odd].sum()
    if len(rest) < 3 or strays > 1 + len(rest) / 25 or odd.sum() > 2 * np.count_nonzero(counts[~odd]):
        return none
    far = np.where(beyond[:, odd], matrix[:, odd], np.nan)
    least, most = np.fmin.reduce(far, axis=0), np.fmax.reduce(far, axis=0)
    whole = (outside == counts)[odd]
    is_marker, are_dates = (least == most) & (np.abs(most) > 3 * top), (DATES[0] < least) & (most < DATES[1])
    if (~whole & (is_marker | are_dates)).any():  # single cells are wrong, which `far_off` finds
        return none
    # Ages, years and ids keep close together. Counts do not, and thin out towards the top.
    if (whole & (least > max(top, 10)) & (most < 3 * least)).all() and not _are_counts(rest):
        return odd if not strays or counts[odd].min() > 2 else none
    patchy = (2 * outside < counts)[odd].any() or (top > 5 and not whole.all())
    enough = len(rest) >= (MANY if patchy else 8 if least.min() <= 2 * top else 4)
    like_stars = top <= 10 and not _are_counts(rest) and (rest.max() >= 3 or least.min() > top)
    in_steps = np.mean(is_fraction(rest)) < 0.5 or whole.all()
    return odd if enough and like_stars and in_steps and not strays and 2 * odd.sum() <= len(odd) else none


def _has_long_tail(values: Vector) -> bool:
    """Whether a few values are far above the typical one, as with plays. Then one more is no surprise."""
    typical = np.median(values[values > 0]) if (values > 0).any() else 0
    return bool(
        values.min() >= 0
        and values.max() > 5
        and ((values.max() > max(10, 3 * typical) and (values > 10).sum() > 2) or _are_counts(values))
    )


def _are_counts(values: Vector) -> bool:
    """Counts are mostly 1, and each larger number is rarer. Stars are not."""
    ones, twos, more = (values == 1).sum(), (values == 2).sum(), (values > 2).sum()
    return bool(
        len(values) >= MANY and more and twos and 5 * ones > 2 * (ones + twos + more) and twos > (values == 5).sum()
    )


def _mostly(marked: Mask, rated: Mask) -> Mask:
    """The rows that are mostly marked, if they are few."""
    rows = (marked.sum(axis=1) > 1) & (2 * marked.sum(axis=1) > rated.sum(axis=1))
    return rows & (3 * rows.sum() <= len(rows))


def is_fraction(values: Matrix) -> Mask:
    """Which numbers are neither whole nor halves."""
    return np.abs(values - np.round(2 * values) / 2) > 1e-9


def fraction_columns(matrix: Matrix) -> Mask:
    """The columns of numbers such as 3.67, where the others have whole or half stars."""
    rated, fractions = np.isfinite(matrix), is_fraction(matrix)
    plain = ~_mostly(fractions, rated)
    counts, found = rated[plain].sum(axis=0), fractions[plain].sum(axis=0)
    odd = (found > 1) & (3 * found >= counts)
    rest = counts[~odd].sum()
    return odd & (rest >= 4 and found[~odd].sum() <= rest / 20 and 2 * odd.sum() <= np.count_nonzero(counts) + 1)


def coded_columns(matrix: Matrix) -> Mask:
    """The columns that everybody answered with one of a few small numbers, where the others are not like that."""
    height, width = matrix.shape
    found = np.zeros(width, dtype=bool)
    if height < 3 or width < 3:
        return found
    complete = (matrix == np.round(matrix)).all(axis=0)
    lows, highs = np.fmin.reduce(matrix, axis=0), np.fmax.reduce(matrix, axis=0)
    binary = complete & (lows == 0) & (highs <= 1)
    rest = matrix[:, ~binary]
    if 2 * binary.sum() <= width and (rest >= 3).any() and not (rest <= 0).any():
        found |= binary
    # Other codes show only by how unlikely they would be as ratings. They stand before the ratings, or after them.
    for edge in (range(width // 2), range(width - 1, width // 2, -1)):
        for column in edge[:4]:
            rest = matrix[:, ~found & (np.arange(width) != column)]
            if (
                complete[column]
                and lows[column] >= 0
                and highs[column] < min(7, np.fmax.reduce(rest, axis=None, initial=0))
            ):
                alike = (rest <= highs[column]) if highs[column] <= 2 else np.isfinite(rest)
                chance = ((alike.sum() + 1) / (rest.size + 1)) ** height
                two_codes = column == 0 and (lows[column], highs[column]) == (1, 2) and height > 3
                found[column] |= chance < (0.01 if two_codes else 5e-4) and not _are_counts(rest[np.isfinite(rest)])
            if not found[column]:
                break
    return found
