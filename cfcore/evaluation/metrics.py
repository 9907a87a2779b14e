"""How good predictions and top-N lists are."""

from typing import NamedTuple

import numpy as np

from cfcore.arrays import Mask, Positions, Vector

COUNT_BANDS = (0, 1, 3, 10, 30, 100, 300)  # each band runs up to the next: 0, 1–2, 3–9, ... ratings


def rmse(errors: Vector) -> float:
    """√mean (r − r̂)²."""
    return float(np.sqrt(np.mean(errors**2)))


def mae(errors: Vector) -> float:
    """mean |r − r̂|."""
    return float(np.mean(np.abs(errors)))


class ListQuality(NamedTuple):
    precision: float
    recall: float
    ndcg: float


def list_quality(hits: Mask, liked_count: int, n: int) -> ListQuality:
    """For one user's list of up to n items, best first. `hits` marks those among the items that the user liked."""
    worth = 1 / np.log2(1 + np.arange(1, n + 1))  # of a hit in each place
    ndcg = worth[: len(hits)][hits].sum() / worth[:liked_count].sum()
    return ListQuality(float(hits.sum() / n), float(hits.sum() / liked_count), float(ndcg))


class Banded(NamedTuple):
    """Errors grouped by COUNT_BANDS. They are sums, so that folds can be added up."""

    tested: Positions
    squared_error: Vector


def banded(errors: Vector, counts: Positions) -> Banded:
    """`counts` has, for each error, how many training ratings its user (or its item) has."""
    bands, size = np.searchsorted(COUNT_BANDS, counts, side="right") - 1, len(COUNT_BANDS)
    return Banded(np.bincount(bands, minlength=size), np.bincount(bands, errors**2, size))
