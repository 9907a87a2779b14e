"""Rows that a formula made from other rows, known by their numbers whatever they are called. Transpose for columns."""

import warnings
from collections.abc import Iterator

import numpy as np

from cfcore.arrays import Matrix, Vector
from cfcore.plausibility import is_fraction

MOST_COMPUTED = 8  # so many rows at the end are looked at
SAMPLE_COLUMNS = 30
MOST_ROWS = 20_000  # the totals and means of more show by their scale and their fractions alone


def computed_rows(matrix: Matrix) -> tuple[set[int], set[int]]:
    """The rows that are surely computed, and those that only may be, as a person could have given such ratings."""
    if len(matrix) > MOST_ROWS:
        return set(), set()
    matrix = matrix[:, np.flatnonzero((~np.isnan(matrix)).any(axis=0))[:SAMPLE_COLUMNS]]
    height = len(matrix)
    sure: set[int] = set()
    maybe: set[int] = set()
    splits = [(slice(end), range(end, height)) for end in range(max(2, height - MOST_COMPUTED), height)]
    splits += [(slice(start, None), range(start)) for start in range(1, min(4, height - 1))]
    for part, others in splits:
        data = matrix[part]
        if not (full := [row for row in others if 2 * np.isfinite(matrix[row]).sum() > matrix.shape[1]]):
            continue
        if matrix.shape[1] > 3 and len(data) > 2 and np.isnan(data).any():
            counts = np.isfinite(data).sum(axis=0)
            maybe |= {row for row in full if row == height - 1 == len(data) and (matrix[row] == counts).all()}
        for statistic in _statistics(data):
            for row in full:
                line = matrix[row]
                agree = np.abs(line - statistic) <= _rounding(line)
                if agree.sum() < max(2, 2 / 3 * np.isfinite(line).sum()):
                    continue
                if agree.sum() > 2 and _is_no_rating(line[agree], data[:, agree]):
                    sure.add(row)
                elif agree.all() and (_is_no_rating(line, data) or _is_no_chance(line, data)):
                    maybe.add(row)
    return sure, maybe - sure


def _statistics(data: Matrix) -> Iterator[Vector]:
    """What people work out from each column. Some take a blank for zero."""
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # a column may have too few ratings
        total, squares, count = np.nansum(data, axis=0), np.nansum(data**2, axis=0), np.isfinite(data).sum(axis=0)
        variances = [np.nanvar(data, axis=0, ddof=ddof) for ddof in (0, 1)]
        found = [total, total / count, total / len(data), count, squares, np.sqrt(squares), *variances]
        found += [*np.sqrt(variances), np.nanmedian(data, axis=0), np.fmin.reduce(data), np.fmax.reduce(data)]
    return iter(found)


def _rounding(line: Vector) -> float:
    """How far a number may be from the one that it shows. Whole numbers are taken to be exact."""
    shown = line[np.isfinite(line)]
    decimals = next((n for n in range(6) if (np.round(shown, n) == shown).all()), 6)
    return 0.501 * 10.0 ** -(decimals or 6)


def _is_no_rating(line: Vector, data: Matrix) -> bool:
    """Whether the line has a fraction that no rating has, or is mostly above them all."""
    if (data == line).all(axis=1).any():
        return False
    finer = is_fraction(line).any() and (not is_fraction(data).any() or _rounding(line) < _rounding(data.ravel()))
    return bool(finer or 2 * (line > max(5, np.nanmax(data))).sum() > len(line))


def _is_no_chance(line: Vector, data: Matrix) -> bool:
    """Whether a person would hardly give just these ratings. Some do give the same to everything."""
    if len(data) < 3 or len(set(line)) == 1 or (data == line).all(axis=1).any():
        return False
    alike = ((data == line).sum(axis=0) + 1) / (np.isfinite(data).sum(axis=0) + 4)
    return bool(alike.prod() * np.isfinite(data).mean() ** len(line) < 2e-4)
