"""Predictions for one more person from a model that is already fitted. The model is only read, never changed.

Each function scores some candidate items, and can say what each score's `what` is made of.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cfcore.arrays import Mask, Matrix, Positions, Vector
from cfcore.errors import SettingError
from cfcore.methods.baseline import BaselineModel
from cfcore.methods.factors.model import MFModel
from cfcore.methods.knn.loops import LEFT_OUT, average_peers, new_workspace
from cfcore.methods.knn.model import KNNModel
from cfcore.ratings import Ratings

BLOCK = 32  # rated items whose similarities are held at a time


class Profile(NamedTuple):
    """One person's ratings, sorted by column."""

    columns: Positions
    values: Vector

    @classmethod
    def of_user(cls, ratings: Ratings, row: int) -> "Profile":
        return cls(ratings.columns[ratings.span(row)], ratings.values[ratings.span(row)])

    @classmethod
    def from_names(cls, ratings: Ratings, rated: Mapping[str, float]) -> "Profile":
        """Leaves out the items that these data lack, and ratings that are off their scale."""
        index, (low, high) = ratings.item_index, ratings.scale
        cells = sorted((index[item], value) for item, value in rated.items() if item in index and low <= value <= high)
        columns, values = np.array(cells, dtype=float).reshape(-1, 2).T
        return cls(columns.astype(np.int32), values)


class Votes(NamedTuple):
    """Who or what moved one prediction: other users, or the person's own rated items."""

    positions: Positions
    ratings: Vector
    weights: Vector  # below 0 for an opposite
    deviations: Vector  # each rating, less what was expected of it

    @property
    def contributions(self) -> Vector:
        """These add up to `what`."""
        return self.weights * self.deviations


NO_VOTES = Votes(np.zeros(0, dtype=np.int32), *np.zeros((3, 0)))


@dataclass(frozen=True)
class Scores:
    """r̂ = baseline + what, for each candidate."""

    baseline: Vector
    what: Vector
    fallback: Mask
    votes: Callable[[int], Votes]  # given a place among the candidates

    @property
    def values(self) -> Vector:
        return self.baseline + self.what


def own_baseline(model: BaselineModel, profile: Profile) -> Vector:
    """b_ui for every item, with β_u = Σ(r − μ − β_i)/(reg_user + n_u), as in the last round of fitting."""
    if model.spec.method != "least_squares":
        raise SettingError(f"Folding in needs a baseline with method='least_squares', not {model.spec.method!r}.")
    expected = model.ratings.mean + model.item_bias
    residuals = profile.values - expected[profile.columns]
    return expected + residuals.sum() / (model.spec.reg_user + max(len(residuals), 1))


def by_baseline(model: BaselineModel, profile: Profile, candidates: Positions) -> Scores:
    baseline, unrated = own_baseline(model, profile)[candidates], model.ratings.item_counts[candidates] == 0
    return Scores(baseline, np.zeros(len(candidates)), unrated, lambda place: NO_VOTES)


def _residuals(model: KNNModel, profile: Profile, by: str) -> tuple[Vector, Vector]:
    """b_ui for every item, and r − b for the rated ones."""
    spec, similarity = model.spec, model.spec.similarity
    form = spec.by, spec.formula, spec.peers, similarity.measure, similarity.importance
    if form != (by, "residual", "raters", "residual", None):
        raise SettingError(
            f"Folding in needs by={by!r}, formula='residual', peers='raters', measure='residual' and importance=None."
        )
    baseline = own_baseline(model.baseline, profile)
    return baseline, profile.values - baseline[profile.columns]


def by_similar_users(model: KNNModel, profile: Profile, candidates: Positions) -> Scores:
    """The model's own loop, on a table in which the person is one more row, whom no item lists as a rater."""
    baseline, x = _residuals(model, profile, "user")
    newcomer = len(model.ratings.users)
    table = model.table._replace(
        starts=np.append(np.zeros(newcomer + 1), len(x)).astype(np.uint64),
        items=profile.columns.astype(np.uint32),
        x=x,
        full_squares=np.append(model.table.full_squares, x @ x),
    )
    table.items.flags.writeable = False  # like the model's own, or numba would compile the loop a second time
    loop, work = average_peers.for_size(len(model.ratings)), new_workspace(newcomer + 1)

    def run(items: Positions) -> tuple[Vector, int]:
        users, averages = np.full(len(items), newcomer, dtype=np.int32), np.empty(len(items))
        return averages, loop(users, items.astype(np.int32), table, model.rules, work, averages)

    def votes(place: int) -> Votes:
        (average,), peer_count = run(candidates[place : place + 1])
        if np.isnan(average):
            return NO_VOTES
        chosen = work.chosen[:peer_count]
        similarity = work.similarity[table.raters[chosen]]
        weights = similarity / np.abs(similarity).sum()
        return Votes(table.raters[chosen], model.ratings.T.values[chosen], weights, table.votes[chosen])

    averages, _ = run(candidates)
    return Scores(baseline[candidates], np.nan_to_num(averages), np.isnan(averages), votes)


def by_similar_items(model: KNNModel, profile: Profile, candidates: Positions) -> Scores:
    """Similarity is symmetric, so compare the few rated items with all others, rather than each candidate."""
    baseline, residuals = _residuals(model, profile, "item")
    # A column for each candidate, and a row for each of its k nearest rated items so far.
    peers: Matrix = np.zeros((0, len(candidates)), dtype=np.int32)
    ranks: Matrix = np.zeros(peers.shape)
    similarity: Matrix = np.zeros(peers.shape)
    for first in range(0, len(residuals), BLOCK):
        block = np.arange(first, min(first + BLOCK, len(residuals)), dtype=np.int32)
        compared = (model.neighborhood(column).work for column in profile.columns[block])
        found = np.array([(work.rank[candidates], work.similarity[candidates]) for work in compared])
        ranks, similarity = np.vstack([ranks, found[:, 0]]), np.vstack([similarity, found[:, 1]])
        peers = np.vstack([peers, np.broadcast_to(block[:, None], found[:, 0].shape)])
        if len(peers) > model.spec.k:
            nearest = np.argsort(-ranks, axis=0, kind="stable")[: model.spec.k]
            ranks, similarity, peers = (np.take_along_axis(each, nearest, 0) for each in (ranks, similarity, peers))
    similarity = np.where((ranks > LEFT_OUT) & (ranks != 0), similarity, 0)
    total = np.abs(similarity).sum(axis=0)
    weights = similarity / np.where(total > 0, total, 1)

    def votes(place: int) -> Votes:
        counts = similarity[:, place] != 0
        rated = peers[counts, place]
        return Votes(profile.columns[rated], profile.values[rated], weights[counts, place], residuals[rated])

    return Scores(baseline[candidates], (weights * residuals[peers]).sum(axis=0), total == 0, votes)


class Solved(NamedTuple):
    p: Vector
    bias: float
    targets: Vector  # r − μ − β_i
    influence: Matrix  # p = influence @ targets, so every rating has an exact share in p


def solve_for(model: MFModel, profile: Profile) -> Solved:
    """One ALS solve with Q frozen: (p_u, β_u) = (QᵀQ + λI)⁻¹ Qᵀr, where Q has a column of ones for the bias."""
    spec, factors = model.spec, model.factors
    if (spec.biases, spec.penalty, spec.implicit) != ("learned", "plain", None) or not (spec.reg and spec.bias_reg):
        raise SettingError("Folding in needs biases='learned', penalty='plain', implicit=None, and reg above 0.")
    fixed = np.column_stack([factors.Q[profile.columns], np.ones(len(profile.columns))])
    targets = profile.values - factors.offset - factors.item_bias[profile.columns]
    gram = fixed.T @ fixed + np.diag([spec.reg] * spec.factors + [spec.bias_reg])
    influence = np.linalg.solve(gram, fixed.T)
    return Solved(influence[:-1] @ targets, float(influence[-1] @ targets), targets, influence[:-1])


def by_factors(model: MFModel, profile: Profile, candidates: Positions) -> Scores:
    solved, Q = solve_for(model, profile), model.Q[candidates]
    return Scores(
        baseline=model.factors.offset + solved.bias + model.factors.item_bias[candidates],
        what=Q @ solved.p,
        fallback=(model.ratings.item_counts[candidates] == 0) | (len(profile.values) == 0),
        votes=lambda place: Votes(profile.columns, profile.values, Q[place] @ solved.influence, solved.targets),
    )
