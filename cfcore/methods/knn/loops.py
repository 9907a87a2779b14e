"""The loops of k-NN, written for users. One user is compared at a time, so no users × users array ever exists."""

from typing import NamedTuple

import numpy as np

from cfcore.arrays import Matrix, Positions, Vector
from cfcore.fast.compiler import Kernel, helper

NOISE = 1e-9  # a norm this small is rounding noise: three ratings of 3.3 have no variance
LEFT_OUT = -2.0  # a rank below every similarity


class Table(NamedTuple):
    """The centered ratings, once by user and once by item. Positions are unsigned, which spares a check per read."""

    starts: Positions
    items: Positions
    x: Vector
    item_starts: Positions
    raters: Positions
    y: Vector
    votes: Vector  # t_v, the value that a peer contributes; lines up with `raters`
    weights: Vector  # for each item, what multiplies x_j and y_j
    full_squares: Vector  # for each user, ‖x‖² over all their ratings


class Rules(NamedTuple):
    k: int
    shared_means: bool
    shared_norms: bool
    significance: float  # 0 when off
    drop_negatives: bool
    by_magnitude: bool
    nearest_first: bool


class Workspace(NamedTuple):
    """What is known about one user u against every user v. An explanation reads this after the loop has run."""

    overlap: Vector
    own_mean: Vector  # u's and v's means over the shared items, for pearson_shared
    other_mean: Vector
    products: Vector
    own_squares: Vector
    other_squares: Vector
    similarity: Vector
    rank: Vector  # what neighbors are chosen by; LEFT_OUT for those who cannot be one
    nearest_rank: Vector  # the same, for the k nearest alone
    chosen: Positions
    keys: Matrix


def new_workspace(user_count: int) -> Workspace:
    vectors = np.zeros((9, user_count))
    return Workspace._make([*vectors, np.zeros(user_count, dtype=np.uint32), np.zeros((3, user_count))])


@helper
def sum_shared_items(u: int, table: Table, rules: Rules, work: Workspace) -> None:
    """Σxy, Σx² and Σy² over the items that u shares with each v. Walking u's items meets only those who share one."""
    work.products[:] = 0
    if rules.shared_norms or rules.significance:
        work.overlap[:] = 0
        work.own_squares[:] = 0
        work.other_squares[:] = 0
    if rules.shared_means:
        find_shared_means(u, table, work)
    for n in range(table.starts[u], table.starts[u + 1]):
        item = table.items[n]
        x, weight = table.x[n], table.weights[item] ** 2
        first, last = table.item_starts[item], table.item_starts[item + 1]
        if rules.shared_means:
            for m in range(first, last):
                v = table.raters[m]
                add_shared_item(v, x - work.own_mean[v], table.y[m] - work.other_mean[v], weight, work)
        elif rules.shared_norms or rules.significance:
            for m in range(first, last):
                add_shared_item(table.raters[m], x, table.y[m], weight, work)
        else:  # the norms are known beforehand, and nothing asks for the overlap
            for m in range(first, last):
                work.products[table.raters[m]] += weight * x * table.y[m]


@helper
def add_shared_item(v: int, x: float, y: float, weight: float, work: Workspace) -> None:
    work.overlap[v] += 1
    work.products[v] += weight * x * y
    work.own_squares[v] += weight * x * x
    work.other_squares[v] += weight * y * y


@helper
def find_shared_means(u: int, table: Table, work: Workspace) -> None:
    work.own_mean[:] = 0
    work.other_mean[:] = 0
    for n in range(table.starts[u], table.starts[u + 1]):
        item = table.items[n]
        for m in range(table.item_starts[item], table.item_starts[item + 1]):
            v = table.raters[m]
            work.overlap[v] += 1
            work.own_mean[v] += table.x[n]
            work.other_mean[v] += table.y[m]
    for v in range(len(work.overlap)):
        work.own_mean[v] /= max(work.overlap[v], 1.0)
        work.other_mean[v] /= max(work.overlap[v], 1.0)
        work.overlap[v] = 0


@helper
def compare_with_everyone(u: int, table: Table, rules: Rules, work: Workspace) -> None:
    """sim(u, v) = Σxy / (‖x‖ ‖y‖) for every v, and the rank that follows from it."""
    sum_shared_items(u, table, rules, work)
    if not rules.shared_norms:
        work.own_squares[:] = table.full_squares[u]
        for v in range(len(work.rank)):
            work.other_squares[v] = table.full_squares[v]
    for v in range(len(work.rank)):
        own, other = work.own_squares[v], work.other_squares[v]
        defined = min(own, other) > NOISE**2
        work.similarity[v] = work.products[v] / np.sqrt(own * other) if defined else np.nan
    if rules.significance:
        for v in range(len(work.rank)):
            work.similarity[v] *= min(work.overlap[v], rules.significance) / rules.significance
    lowest = 0.0 if rules.drop_negatives else LEFT_OUT
    for v in range(len(work.rank)):
        rank = np.rint(work.similarity[v] * 1e12) * 1e-12  # rounding noise must not break a tie
        rank = abs(rank) if rules.by_magnitude else rank
        work.rank[v] = rank if rank > lowest else LEFT_OUT  # NaN is never above anything
    work.rank[u] = LEFT_OUT


@helper
def keep_best(count: int, k: int, work: Workspace) -> int:
    """Of work.chosen[:count], with their ranks in work.keys[0], keep the k best. A tie goes to the earlier one."""
    if count <= k:
        return count
    cutoff, ties = kth_largest(count, k, work.keys)
    kept = 0
    for n in range(count):
        tied = work.keys[0, n] == cutoff
        work.chosen[kept] = work.chosen[n]
        kept += (work.keys[0, n] > cutoff) | (tied & (ties > 0))
        ties -= tied
    return kept


@helper
def kth_largest(count: int, k: int, keys: Matrix) -> tuple[float, int]:
    """Quickselect on keys[0, :count]. Returns the k-th largest, and how many of the k largest equal it.

    Each key is written to both piles but counted in one: that is faster than an `if` whose outcome is a coin toss.
    """
    pile = 0
    while True:
        first, middle, last = keys[pile, 0], keys[pile, count // 2], keys[pile, count - 1]
        pivot = max(min(first, middle), min(max(first, middle), last))
        above = below = 0
        for n in range(count):
            key = keys[pile, n]
            keys[1, above] = keys[2, below] = key
            above += key > pivot
            below += key < pivot
        if above >= k:
            pile, count = 1, above
        elif count - below >= k:
            return pivot, k - above
        else:
            pile, count, k = 2, below, k - (count - below)


@helper
def mark_nearest(k: int, work: Workspace) -> None:
    count = 0
    for v in range(len(work.rank)):
        work.chosen[count], work.keys[0, count] = v, work.rank[v]
        count += work.rank[v] > LEFT_OUT
    work.nearest_rank[:] = LEFT_OUT
    for n in range(keep_best(count, k, work)):
        work.nearest_rank[work.chosen[n]] = work.rank[work.chosen[n]]


@helper
def choose_peers(item: int, rank: Vector, table: Table, k: int, work: Workspace) -> int:
    """Put the k best-ranked raters of the item in work.chosen, as positions in table.raters. Returns their number."""
    count = 0
    for m in range(table.item_starts[item], table.item_starts[item + 1]):
        key = rank[table.raters[m]]
        work.chosen[count], work.keys[0, count] = m, key
        count += key > LEFT_OUT
    return keep_best(count, k, work)


@Kernel
def average_peers(
    users: Positions, items: Positions, table: Table, rules: Rules, work: Workspace, averages: Vector
) -> int:
    """avg(t) = Σ sim(u,v)·t_v / Σ|sim(u,v)| over each cell's peer group, or NaN without one.

    The cells come sorted by user, so that each is compared only once. Returns the size of the last peer group.
    """
    rank = work.nearest_rank if rules.nearest_first else work.rank
    peer_count = 0
    for cell in range(len(users)):
        if cell == 0 or users[cell] != users[cell - 1]:
            compare_with_everyone(users[cell], table, rules, work)
            if rules.nearest_first:
                mark_nearest(rules.k, work)
        peer_count = choose_peers(items[cell], rank, table, rules.k, work) if items[cell] >= 0 else 0
        weighted = total = 0.0
        for n in range(peer_count):
            v = table.raters[work.chosen[n]]
            similarity = work.similarity[v] if rank[v] != 0 else 0.0  # what rounds to 0 is 0
            weighted += similarity * table.votes[work.chosen[n]]
            total += abs(similarity)
        averages[cell] = weighted / total if total > 0 else np.nan
    return peer_count
