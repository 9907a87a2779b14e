"""Names for the kinds of array that the engine passes around."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Vector = NDArray[Any]  # real numbers in one dimension
Matrix = NDArray[Any]  # real numbers in two
Positions = NDArray[Any]  # whole numbers: row or column numbers, or counts
Mask = NDArray[np.bool_]

UNKNOWN = -1  # the position of a name that is not in the data


def lookup(values: Vector, positions: Positions, unknown: float = 0.0) -> Vector:
    """values[positions], with `unknown` for a name that is not in the data."""
    return np.append(values, unknown).take(positions)  # position −1 reads the appended value


def stable_order(positions: Positions) -> Positions:
    """The order that sorts positions and keeps ties as they stand."""
    # NumPy sorts 16-bit numbers in linear time, so use the smallest type that holds them.
    return np.argsort(positions.astype(np.min_scalar_type(positions.max(initial=0))), kind="stable")
