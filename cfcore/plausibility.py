"""Signs that numbers are not the ratings they are taken for. A matrix here has NaN in its blanks."""

from collections.abc import Sequence

import numpy as np

from cfcore.arrays import Mask, Matrix, Vector
from cfcore.scale import minus_one_is_missing

USUAL_TOP = 10  # ratings up to this are stars or points. Beyond it they may be counts, which have no scale
FEW = 3  # fewer ratings than this show no pattern


def far_off(ratings: Vector) -> float | None:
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
    """The columns beyond the range that the others share, as ages do among stars. For rows, pass `matrix.T`."""
    rated = ~np.isnan(matrix)
    counts = rated.sum(axis=0)
    none = np.zeros(len(counts), dtype=bool)
    if np.count_nonzero(counts) < 2:
        return none
    tops = np.fmax.reduce(np.abs(matrix), axis=0)
    usual = tops <= USUAL_TOP
    if usual.any() and _is_like_stars(matrix[:, usual]):
        beyond = np.abs(matrix) > USUAL_TOP
        odd = (beyond.sum(axis=0) >= np.minimum(2, counts)) & (2 * beyond.sum(axis=0) > counts)
        # Counts thin out towards the top, so their large values are spread over many columns.
        if odd.any() and counts[odd].max() > 1 and beyond[:, ~odd].sum() <= 1 and odd.sum() <= 2 * usual.sum():
            return odd
    # On any other scale, all of a column must be far above all the rest.
    bottoms = np.fmin.reduce(np.abs(matrix), axis=0)
    odd = (counts > 1) & (bottoms > 5 * max(USUAL_TOP, np.nanmedian(tops) if len(tops) > 2 else np.nanmin(tops)))
    rest = np.fmax.reduce(tops[~odd], initial=0)
    return odd if odd.any() and bottoms[odd].min() > 5 * rest else none


def _is_like_stars(matrix: Matrix) -> bool:
    """Counts are mostly 1, and each larger number is rarer. Stars are not."""
    values = matrix[matrix > 0]
    return len(values) < 30 or bool((values == 1).mean() < 0.4 or values.max() <= 5)
