"""Many rows of a matrix that all move alike, at the cost of moving one.

A group carries the rows' sum and one pending change. The true row is kept × row + pending until `write_back`.
"""

from typing import NamedTuple

import numpy as np

from cfcore.arrays import Matrix, Positions, Vector
from cfcore.fast.compiler import helper

SIZE, KEPT = range(2)


class Group(NamedTuple):
    vectors: Matrix
    members: Positions
    total: Vector  # the sum of the true rows
    pending: Vector
    state: Vector  # SIZE and KEPT


@helper
def group_of(vectors: Matrix, members: Positions) -> Group:
    K = vectors.shape[1]
    total, pending, state = np.zeros(K, vectors.dtype), np.zeros(K, vectors.dtype), np.ones(2, vectors.dtype)
    state[SIZE] = len(members)
    for j in members:
        for k in range(K):
            total[k] += vectors[j, k]
    return Group(vectors, members, total, pending, state)


@helper
def one_over_root(count: int, like: Vector) -> float:
    """1/√count, or 0 for none, in the precision of `like`."""
    return like.dtype.type(1 / np.sqrt(count) if count > 0 else 0)


@helper
def move_each(group: Group, step: float, direction: Vector, shrink: float) -> None:
    """x += step × direction − shrink × x, for each row x. A group that shrinks can have no member taken out."""
    total, pending, size, keep = group.total, group.pending, group.state[SIZE], direction.dtype.type(1 - shrink)
    group.state[KEPT] *= keep
    for k in range(len(direction)):
        change = step * direction[k]
        pending[k] = keep * pending[k] + change
        total[k] = keep * total[k] + size * change


@helper
def take_out(group: Group, member: int) -> Vector:
    """A member's true row, which stays out of the sum and of every move until it is put back."""
    row, total, pending = group.vectors[member], group.total, group.pending
    group.state[SIZE] -= 1
    for k in range(len(row)):
        true = row[k] + pending[k]
        row[k], total[k] = true, total[k] - true
    return row


@helper
def put_back(group: Group, member: int) -> None:
    row, total, pending = group.vectors[member], group.total, group.pending
    group.state[SIZE] += 1
    for k in range(len(row)):
        true = row[k]
        row[k], total[k] = true - pending[k], total[k] + true


@helper
def write_back(group: Group) -> None:
    vectors, pending, kept = group.vectors, group.pending, group.state[KEPT]
    for j in group.members:
        for k in range(len(pending)):
            vectors[j, k] = kept * vectors[j, k] + pending[k]
