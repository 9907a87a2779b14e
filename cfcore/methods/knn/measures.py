"""How alike one user u is to every user v. x and y are their ratings, less what the measure subtracts."""

# ruff: noqa: B905 (numba's zip takes no keyword)

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from cfcore.arrays import Vector
from cfcore.fast.compiler import helper
from cfcore.fast.sparse import row, zeroed
from cfcore.fast.switch import switch
from cfcore.messages import say
from cfcore.methods.knn.deviations import Deviation, as_given, from_baseline, from_item_mean, from_user_mean
from cfcore.methods.knn.workspace import Table, Workspace

NOISE = 1e-9  # a norm this small is rounding noise: three ratings of 3.3 have no variance

Comparison = Callable[[int, Table, Workspace], None]  # fills in work.similarity


@helper
def cosine(xy: float, xx: float, yy: float) -> float:
    """Σxy / (‖x‖ ‖y‖), which is undefined if either norm is 0."""
    return xy / np.sqrt(xx * yy) if min(xx, yy) > NOISE**2 else np.nan


@helper
def over_shared_items(u: int, table: Table, work: Workspace) -> None:
    """sim(u, v) for every v. All three sums run over the items that both rated."""
    xy, xx, yy = zeroed(work.xy), zeroed(work.xx), zeroed(work.yy)
    for item, x in zip(*row(table.by_user, u)):
        for v, y in zip(*row(table.by_item, item)):
            xy[v] += x * y
            xx[v] += x * x
            yy[v] += y * y
    for v in range(len(xy)):
        work.similarity[v] = cosine(xy[v], xx[v], yy[v])


@helper
def over_whole_rows(u: int, table: Table, work: Workspace) -> None:
    """sim(u, v) for every v. Σxy runs over the items that both rated, and each norm over a whole row."""
    xy, xx, yy = zeroed(work.xy), table.squares[u], table.squares
    for item, x in zip(*row(table.by_user, u)):
        for v, y in zip(*row(table.by_item, item)):
            xy[v] += x * y
    for v in range(len(xy)):
        work.similarity[v] = cosine(xy[v], xx, yy[v])


@helper
def shared_means(u: int, table: Table, work: Workspace) -> tuple[Vector, Vector]:
    """For every v: u's mean and v's mean, over the items that both rated."""
    own, other, count = zeroed(work.own_mean), zeroed(work.other_mean), zeroed(work.overlap)
    for item, r_u in zip(*row(table.by_user, u)):
        for v, r_v in zip(*row(table.by_item, item)):
            own[v] += r_u
            other[v] += r_v
            count[v] += 1
    for v in range(len(count)):
        own[v] /= max(count[v], 1.0)
        other[v] /= max(count[v], 1.0)
    return own, other


@helper
def around_shared_means(u: int, table: Table, work: Workspace) -> None:
    """sim(u, v) for every v. The means and all three sums run over the items that both rated."""
    own_mean, other_mean = shared_means(u, table, work)
    xy, xx, yy = zeroed(work.xy), zeroed(work.xx), zeroed(work.yy)
    for item, r_u in zip(*row(table.by_user, u)):
        w = table.weights[item]  # 1, unless importance is discounted
        for v, r_v in zip(*row(table.by_item, item)):
            x, y = w * (r_u - own_mean[v]), w * (r_v - other_mean[v])
            xy[v] += x * y
            xx[v] += x * x
            yy[v] += y * y
    for v in range(len(xy)):
        work.similarity[v] = cosine(xy[v], xx[v], yy[v])


@helper
def discount(u: int, table: Table, beta: float, work: Workspace) -> None:
    """sim(u, v) × min(|S|, β)/β, where S holds the items that both rated: a few of them prove little."""
    shared = zeroed(work.overlap)
    for item, _ in zip(*row(table.by_user, u)):
        for v, _ in zip(*row(table.by_item, item)):
            shared[v] += 1
    for v in range(len(shared)):
        work.similarity[v] *= min(shared[v], beta) / beta


@dataclass(frozen=True)
class Measure:
    label: str
    meaning: str
    deviation: Deviation
    comparisons: Mapping[str, Comparison]  # by the setting `norms`. The first is the measure's usual one
    pair_means: Callable[..., object] | None = None  # if the comparison centers each pair itself, and weighs after that


MEASURES = {
    "pearson": Measure(
        say("Pearson"),
        say("From each of the two, subtract the mean of all its ratings."),
        from_user_mean,
        {"shared": over_shared_items, "all": over_whole_rows},
    ),
    "cosine": Measure(
        say("Cosine"),
        say("Subtract nothing from the ratings."),
        as_given,
        {"all": over_whole_rows, "shared": over_shared_items},
    ),
    "pearson_shared": Measure(
        say("Pearson, shared means"),
        say("From each of the two, subtract its mean over the shared ratings only."),
        as_given,
        {"shared": around_shared_means},
        pair_means=shared_means,
    ),
    "adjusted_cosine": Measure(
        say("Adjusted cosine"),
        say("Subtract the item's mean to compare users, and the user's to compare items."),
        from_item_mean,
        {"shared": over_shared_items, "all": over_whole_rows},
    ),
    "residual": Measure(
        say("Residual"),
        say("Subtract the baseline μ + βᵤ + βᵢ."),
        from_baseline,
        {"shared": over_shared_items, "all": over_whole_rows},
    ),
}

COMPARISONS = list(dict.fromkeys(each for measure in MEASURES.values() for each in measure.comparisons.values()))
compare = switch(COMPARISONS)
