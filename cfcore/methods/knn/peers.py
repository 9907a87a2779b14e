"""Who gets a vote, and what the votes come to."""

from typing import NamedTuple

import numpy as np

from cfcore.arrays import Matrix, Positions, Vector
from cfcore.fast.compiler import InPlaceKernel, helper
from cfcore.fast.sparse import Sparse, row
from cfcore.fast.switch import switch
from cfcore.fast.top_k import ROUNDS_TO_ZERO, rounded, top_k
from cfcore.methods.knn.measures import compare, discount
from cfcore.methods.knn.workspace import Table, Workspace


@helper
def rank_by_value(sim: Vector, rank: Vector) -> None:
    """The most similar come first, and the negative ones last."""
    for v in range(len(sim)):
        rank[v] = rounded(sim[v])


@helper
def rank_above_zero(sim: Vector, rank: Vector) -> None:
    """The most similar come first. At 0 or below, a user is out."""
    for v in range(len(sim)):
        rank[v] = rounded(sim[v]) if rounded(sim[v]) > 0 else np.nan


@helper
def rank_by_size(sim: Vector, rank: Vector) -> None:
    """The largest |sim| come first: an opposite counts as much as a twin."""
    for v in range(len(sim)):
        rank[v] = abs(rounded(sim[v]))


RANKINGS = {"keep": rank_by_value, "drop": rank_above_zero, "magnitude": rank_by_size}  # by the setting `negatives`
rank_neighbors = switch(list(RANKINGS.values()))


@helper
def keep_nearest(k: int, work: Workspace) -> None:
    """Only the k nearest stay, whether they rated the item or not."""
    nearest, _ = top_k(k, work.everyone, work.rank, work.shortlist)
    work.nearest_rank[:] = np.nan
    for v in nearest:
        work.nearest_rank[v] = work.rank[v]


@helper
def peer_group(k: int, raters: Positions, rank: Vector, work: Workspace) -> tuple[Positions, int]:
    """Of those who rated the item and are not out, the k best, and how many that makes."""
    return top_k(k, raters, rank, work.shortlist)


@helper
def weighted_average(peers: Positions, raters: Positions, t: Vector, similarity: Vector) -> float:
    """avg(t) = Σ sim(u,v)·t_v / Σ|sim(u,v)| over the peer group."""
    weighted = total = 0.0
    for n in peers:
        sim = similarity[raters[n]]
        if abs(sim) > ROUNDS_TO_ZERO:
            weighted += sim * t[n]
            total += abs(sim)
    return weighted / total if total > 0 else np.nan


class Rules(NamedTuple):
    """The settings, as numbers for the loops."""

    k: int
    comparison: int  # its place in COMPARISONS
    significance: float  # 0 when off
    ranking: int  # its place in RANKINGS
    nearest_first: bool


@InPlaceKernel
def average_peers(
    users: Positions, items: Positions, table: Table, votes: Sparse, rules: Rules, work: Workspace, averages: Vector
) -> int:
    """avg(t) for each cell. They come sorted by user, so that each is compared only once.

    Returns the size of the last peer group, which is still on the shortlist.
    """
    rank, peer_count = work.nearest_rank if rules.nearest_first else work.rank, 0
    for cell in range(len(users)):
        u = users[cell]
        if cell == 0 or u != users[cell - 1]:
            compare(rules.comparison, u, table, work)
            if rules.significance:
                discount(u, table, rules.significance, work)
            rank_neighbors(rules.ranking, work.similarity, work.rank)
            work.rank[u] = np.nan  # nobody is their own neighbor
            if rules.nearest_first:
                keep_nearest(rules.k, work)
        raters, t = row(votes, items[cell])
        peers, peer_count = peer_group(rules.k, raters, rank, work)
        averages[cell] = weighted_average(peers, raters, t, work.similarity)
    return peer_count


@InPlaceKernel
def average_raters(similarities: Matrix, t: Vector, rules: Rules, work: Workspace, averages: Vector) -> None:
    """avg(t) for cells of one item, given each cell's similarities to that item's raters."""
    for cell in range(len(similarities)):
        rank_neighbors(rules.ranking, similarities[cell], work.rank)
        peers, _ = peer_group(rules.k, work.everyone, work.rank, work)
        averages[cell] = weighted_average(peers, work.everyone, t, similarities[cell])
