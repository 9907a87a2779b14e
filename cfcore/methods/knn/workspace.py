"""What the loops read and write. One user is compared at a time, so no users × users array ever exists."""

from typing import NamedTuple

import numpy as np

from cfcore.arrays import Positions, Vector
from cfcore.fast.sparse import Sparse
from cfcore.fast.top_k import Shortlist, new_shortlist


class Table(NamedTuple):
    """The ratings as a measure sees them."""

    by_user: Sparse
    by_item: Sparse  # the same values. Walking a user's items through this meets only those who share one
    weights: Vector  # for each item: w_j under importance="deviations", else 1
    squares: Vector  # for each user: ‖x‖² over all their ratings


class Workspace(NamedTuple):
    """What is known about one user u against every user v. An explanation reads this after the loop has run."""

    xy: Vector
    xx: Vector
    yy: Vector
    overlap: Vector
    own_mean: Vector  # u's and v's means over the shared items
    other_mean: Vector
    similarity: Vector
    rank: Vector  # what neighbors are chosen by; NaN for those who cannot be one
    nearest_rank: Vector  # the same, for the k nearest alone
    everyone: Positions
    shortlist: Shortlist


def new_workspace(user_count: int) -> Workspace:
    vectors = np.zeros((9, user_count))
    return Workspace._make([*vectors, np.arange(user_count, dtype=np.uint32), new_shortlist(user_count)])
