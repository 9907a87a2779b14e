"""A sparse matrix for loops to walk. Its positions are unsigned, which spares a check at every read."""

from typing import NamedTuple

import numpy as np

from cfcore.arrays import Positions, Vector
from cfcore.fast.compiler import helper


class Sparse(NamedTuple):
    starts: Positions  # row u runs from starts[u] up to starts[u + 1]
    columns: Positions
    values: Vector


def sparse(starts: Positions, columns: Positions, values: Vector) -> Sparse:
    """Always the same kinds of array, and read-only, or numba would compile each loop once for each kind."""
    matrix = Sparse(
        np.ascontiguousarray(starts, np.int64).view(np.uint64),
        np.ascontiguousarray(columns, np.int32).view(np.uint32),
        np.ascontiguousarray(values, np.float64).view(),
    )
    for array in matrix:
        array.flags.writeable = False
    return matrix


def one_row(u: int, columns: Positions, values: Vector) -> Sparse:
    """Row u, after empty ones."""
    return sparse(np.append(np.zeros(u + 1), len(values)), columns, values)


@helper
def row(matrix: Sparse, u: int) -> tuple[Positions, Vector]:
    """Its columns and values. Row UNKNOWN runs from the very end to the very start, and so is empty."""
    first, last = matrix.starts[u], matrix.starts[u + 1]
    return matrix.columns[first:last], matrix.values[first:last]


@helper
def zeroed(sums: Vector) -> Vector:
    """An array that is used again, which is quicker than a new one."""
    sums[:] = 0
    return sums
