"""What a calculation comes to on paper, where any intermediate value may be rounded and carried forward."""

import numpy as np
from numpy.typing import ArrayLike

from cfcore.arrays import Mask, Matrix

DECIMALS = 2
_CHOICES = 9
_WAYS = np.arange(2**_CHOICES)[:, None]


class Pencil:
    """Follows many ways of rounding at once. Each value that it returns has a row for each way."""

    def __init__(self) -> None:
        self._turn = 0
        self._half = np.where(self._choice(), 1e-9, -1e-9)  # some round 3.125 up, and some down

    def _choice(self) -> Mask:
        self._turn += 1
        return (_WAYS >> self._turn % _CHOICES) % 2 == 1

    def __call__(self, values: ArrayLike) -> Matrix:
        """Write these numbers down, rounded or not."""
        return self.either(np.round(values + self._half * np.sign(values), DECIMALS), values)

    def either(self, first: ArrayLike, second: ArrayLike) -> Matrix:
        """Two routes to the same numbers."""
        return np.where(self._choice(), first, second)

    def total(self, terms: ArrayLike) -> Matrix:
        """Write down the terms, and add them up."""
        return self(terms).sum(axis=1, keepdims=True)
