"""The k best of many, without sorting them and without an `if` whose outcome is a coin toss."""

from typing import NamedTuple

import numpy as np

from cfcore.arrays import Matrix, Positions, Vector
from cfcore.fast.compiler import helper

ROUNDS_TO_ZERO = 0.5e-12


class Shortlist(NamedTuple):
    """Room for `top_k` to work in."""

    places: Positions
    piles: Matrix  # the keys of those places, and two piles to deal them onto


def new_shortlist(most_candidates: int) -> Shortlist:
    return Shortlist(np.zeros(most_candidates, dtype=np.uint32), np.zeros((3, most_candidates)))


@helper
def rounded(key: float) -> float:
    """To 12 decimals, so that rounding noise breaks no tie."""
    return np.rint(key * 1e12) * 1e-12


@helper
def top_k(k: int, candidates: Positions, keys: Vector, shortlist: Shortlist) -> tuple[Positions, int]:
    """The places n of the k largest keys[candidates[n]], in their own order, and their number.

    NaN is never chosen, and a tie goes to the earlier one. The places last until the next call.
    """
    places, piles = shortlist
    count = 0
    for n in range(len(candidates)):
        key = keys[candidates[n]]
        places[count], piles[0, count] = n, key
        count += key == key
    if count > k:
        cutoff, ties = _kth_largest(count, k, piles)
        kept = 0
        for n in range(count):
            tied = piles[0, n] == cutoff
            places[kept] = places[n]
            kept += (piles[0, n] > cutoff) | (tied & (ties > 0))
            ties -= tied
        count = kept
    return places[:count], count  # an InPlaceKernel's helper may return a view only in a tuple


@helper
def _kth_largest(count: int, k: int, piles: Matrix) -> tuple[float, int]:
    """Quickselect on piles[0, :count]. Returns the k-th largest, and how many of the k largest equal it.

    Each key is written to both piles, but counted in one.
    """
    pile = 0
    while True:
        first, middle, last = piles[pile, 0], piles[pile, count // 2], piles[pile, count - 1]
        pivot = max(min(first, middle), min(max(first, middle), last))
        above = below = 0
        for n in range(count):
            key = piles[pile, n]
            piles[1, above] = piles[2, below] = key
            above += key > pivot
            below += key < pivot
        if above >= k:
            pile, count = 1, above
        elif count - below >= k:
            return pivot, k - above
        else:
            pile, count, k = 2, below, k - (count - below)
