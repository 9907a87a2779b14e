"""Shares cells out among the cores, so that what a row's cells have in common is worked out once."""

from collections.abc import Callable

import numpy as np

from cfcore.arrays import UNKNOWN, Positions, Vector, lookup, stable_order
from cfcore.fast.compiler import on_all_cores


def row_by_row(
    job: Callable[[Positions, Positions], Vector],
    rows: Positions,
    columns: Positions,
    row_costs: Vector,
    column_costs: Vector,
) -> Vector:
    """job(rows, columns) for all cells, which it gets sorted by row. NaN where the row is UNKNOWN.

    Each cell costs what its column does, and the first cell of a row pays for the row too.
    """
    known = np.flatnonzero(rows != UNKNOWN)
    order = known[stable_order(rows[known])]
    results = np.full(len(rows), np.nan)
    rows, columns = rows[order].astype(np.int32), columns[order].astype(np.int32)
    costs = lookup(column_costs, columns) + np.where(np.diff(rows, prepend=UNKNOWN) != 0, row_costs[rows], 0)
    shares = on_all_cores(lambda first, last: job(rows[first:last], columns[first:last]), np.append(0, costs.cumsum()))
    results[order] = np.concatenate(shares)
    return results
