"""k nearest neighbors. Written for users: item-based is the same code on the transposed matrix."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from cfcore.arrays import UNKNOWN, Matrix, Positions, Vector, lookup, stable_order
from cfcore.errors import RatingsError
from cfcore.fast.compiler import on_all_cores
from cfcore.methods.knn.explanation import (
    NeighborExplanation,
    Neighborhood,
    PairWorking,
    explain_neighbors,
    explain_pair,
)
from cfcore.methods.knn.loops import Rules, Table, average_peers, new_workspace
from cfcore.methods.knn.settings import KNNSettings
from cfcore.methods.knn.similarity import center
from cfcore.model import Estimates, Model
from cfcore.names import name_of
from cfcore.ratings import Ratings


@dataclass(frozen=True, kw_only=True)
class KNN(KNNSettings):
    """With avg(t) = Σ sim(u,v)·t_v / Σ|sim(u,v)| over the peer group, `formula` gives r̂_ui:

    "lecture"   b_ui + avg(r_vi − r̄_v)       "mean"   r̄_u + avg(r_vi − r̄_v)
    "residual"  b_ui + avg(r_vi − b_vi)      "raw"    avg(r_vi)
    """

    def fit(self, ratings: Ratings) -> KNNModel:
        return KNNModel(self, ratings)


class KNNModel(Model[NeighborExplanation]):
    """Fitting only centers the ratings. Similarities are computed when a prediction needs them."""

    def __init__(self, spec: KNN, ratings: Ratings) -> None:
        super().__init__(ratings)
        self.spec = spec
        self.by_item = spec.by == "item"
        self.baseline = spec.baseline.fit(ratings)
        self.compared, by_column = (ratings.T, ratings) if self.by_item else (ratings, ratings.T)
        compared, similarity = self.compared, spec.similarity
        self.centering = center(compared, similarity, spec.baseline, self.by_item)
        x, weights = self.centering.data - self.centering.centers, self.centering.deviation_weights
        self.table = Table(
            starts=compared.starts.view(np.uint64),
            items=compared.columns.view(np.uint32),
            x=x,
            item_starts=by_column.starts.view(np.uint64),
            raters=by_column.columns.view(np.uint32),
            y=x[compared.column_order],
            votes=by_column.values - self.reference(by_column.columns, by_column.rows),
            weights=weights,
            full_squares=np.bincount(compared.rows, (x * weights[compared.columns]) ** 2, len(compared.users)),
        )
        self.rules = Rules(
            k=int(spec.k),
            shared_means=similarity.measure == "pearson_shared",
            shared_norms=not similarity.norms_over_all,
            significance=float(similarity.significance or 0),
            drop_negatives=spec.negatives == "drop",
            by_magnitude=spec.negatives == "magnitude",
            nearest_first=spec.peers == "nearest",
        )

    def reference(self, peers: Positions, targets: Positions) -> Vector:
        """What is subtracted from a peer's rating: r̄_v, b_vi or nothing."""
        if self.spec.formula == "residual":
            return self.baseline.at(targets, peers) if self.by_item else self.baseline.at(peers, targets)
        return np.zeros(len(peers)) if self.spec.formula == "raw" else self.compared.user_means[peers]

    def estimate(self, rows: Positions, columns: Positions) -> Estimates:
        own, targets = (columns, rows) if self.by_item else (rows, columns)
        average = self._averages(own, targets)
        fallback = np.isnan(average)
        if self.spec.formula in ("lecture", "residual"):
            start = self.baseline.at(rows, columns)
        else:
            start = lookup(self.compared.user_means, own, unknown=self.ratings.mean)
        predicted = average if self.spec.formula == "raw" else start + average
        return Estimates(np.where(fallback, start, predicted), fallback)

    def _averages(self, own: Positions, targets: Positions) -> Vector:
        known = np.flatnonzero(own != UNKNOWN)
        order = known[stable_order(own[known])]
        users, items = own[order].astype(np.int32), targets[order].astype(np.int32)
        found, loop = np.empty(len(order)), average_peers.for_size(len(self.ratings))

        def job(first: int, last: int) -> None:
            work = new_workspace(len(self.compared.users))
            loop(users[first:last], items[first:last], self.table, self.rules, work, found[first:last])

        # A cell costs a few passes over its item's raters, and a user's first cell also pays for the comparison.
        cost = 8 * lookup(self.compared.item_counts, items)
        cost += np.where(np.diff(users, prepend=UNKNOWN) != 0, self._comparison_cost[users], 0)
        on_all_cores(job, np.append(0, np.cumsum(cost)))
        averages = np.full(len(own), np.nan)
        averages[order] = found
        return averages

    @cached_property
    def _comparison_cost(self) -> Vector:
        compared = self.compared
        pairs = np.bincount(compared.rows, compared.item_counts[compared.columns], len(compared.users))
        return pairs + 3.0 * len(compared.users)

    def neighborhood(self, own: int, target: int = UNKNOWN) -> Neighborhood:
        """Run the prediction loop for one cell, and keep what it worked out on the way."""
        work, average = new_workspace(len(self.compared.users)), np.empty(1)
        users, items = np.array([own], dtype=np.int32), np.array([target], dtype=np.int32)
        peer_count = average_peers.for_size(len(self.ratings))(users, items, self.table, self.rules, work, average)
        return Neighborhood(work, self.table.raters[work.chosen[:peer_count]], float(average[0]))

    def similarity(self, a: object, b: object) -> float:
        """Of two users, or of two items when by="item". NaN where it is undefined."""
        return float(self.neighborhood(self._position(a)).work.similarity[self._position(b)])

    def similarities(self, positions: Positions) -> Matrix:
        """All pairs among a few users (or items), given by position."""
        return np.array([self.neighborhood(own).work.similarity[positions] for own in positions])

    def explain_similarity(self, a: object, b: object) -> PairWorking:
        return explain_pair(self, self._position(a), self._position(b))

    def explain_cell(self, row: int, column: int) -> NeighborExplanation:
        return explain_neighbors(self, row, column)

    @cached_property
    def undiscounted(self) -> KNNModel:
        """The same model with both discounts off, to show what they change."""
        plain = self.spec.similarity.undiscounted
        return self if plain == self.spec.similarity else replace(self.spec, similarity=plain).fit(self.ratings)

    def _position(self, name: object) -> int:
        if name_of(name) not in self.compared.user_index:
            raise RatingsError(f"This model compares {self.spec.by}s, and no {self.spec.by} is named “{name}”.")
        return self.compared.user_index[name_of(name)]
