"""Puts the steps together. Fitting only centers the ratings: similarities are computed when a prediction needs them."""

from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from cfcore.arrays import UNKNOWN, Positions, Vector
from cfcore.fast.by_row import row_by_row
from cfcore.fast.sparse import Sparse, row, sparse
from cfcore.methods.baseline import BaselineModel
from cfcore.methods.knn.deviations import Averages, Cells
from cfcore.methods.knn.formulas import FORMULAS
from cfcore.methods.knn.measures import COMPARISONS
from cfcore.methods.knn.peers import RANKINGS, Rules, average_peers
from cfcore.methods.knn.settings import KNNSettings
from cfcore.methods.knn.similarity import importance_weights
from cfcore.methods.knn.workspace import Table, Workspace, new_workspace
from cfcore.model import Estimates, Model
from cfcore.ratings import Ratings


class Neighborhood(NamedTuple):
    """What the loop worked out for one cell."""

    work: Workspace
    peers: Positions
    votes: Vector  # theirs
    average: float


class Search(NamedTuple):
    """All that the loop needs. Folding a person in changes the table or the votes, and nothing else."""

    table: Table
    votes: Sparse  # by item: t_v, the value that each rater contributes
    rules: Rules
    size: int  # of the ratings, which decides whether the loop is compiled

    def averages(self, users: Positions, items: Positions) -> Vector:
        """For cells that are sorted by user."""
        return self._run(users, items)[0]

    def neighborhood(self, user: int, item: int) -> Neighborhood:
        (average,), work, peers = self._run(np.array([user]), np.array([item]))
        raters, votes = row(self.votes, item)
        return Neighborhood(work, raters[peers], votes[peers], float(average))

    def _run(self, users: Positions, items: Positions) -> tuple[Vector, Workspace, Positions]:
        averages, work = np.empty(len(users)), new_workspace(len(self.table.squares))
        peer_count = average_peers.for_size(self.size)(
            users.astype(np.int32), items.astype(np.int32), self.table, self.votes, self.rules, work, averages
        )
        return averages, work, work.shortlist.places[:peer_count]


class Predictor(Model[Any]):
    """A k-NN model, short of its explanations."""

    def __init__(self, spec: KNNSettings, ratings: Ratings) -> None:
        super().__init__(ratings)
        self.spec, self.formula, similarity = spec, FORMULAS[spec.formula], spec.similarity
        self.by_item = spec.by == "item"
        self.compared, self.by_column = (ratings.T, ratings) if self.by_item else (ratings, ratings.T)
        compared, by_column = self.compared, self.by_column
        self.baseline = spec.baseline.fit(ratings)
        self.averages = self._averages_of(self.baseline)

        self.importance = importance_weights(compared)
        self.data, self.data_baseline = compared, self.baseline
        if similarity.importance == "ratings":  # the measure goes on as if the weighted matrix were the data
            self.data = replace(compared, values=compared.values * self.importance[compared.columns])
            self.data_baseline = spec.baseline.fit(self.data.T if self.by_item else self.data)
        self.data_averages = self._averages_of(self.data_baseline)

        x = self.centered(self.data.values, Cells(self.data_averages, compared.rows, compared.columns))
        self.table = Table(
            by_user=sparse(compared.starts, compared.columns, x),
            by_item=sparse(by_column.starts, by_column.columns, x[compared.column_order]),
            weights=self.importance if similarity.importance == "deviations" else np.ones_like(self.importance),
            squares=np.bincount(compared.rows, x * x, len(compared.users)),
        )
        votes = self.formula.vote(by_column.values, Cells(self.averages, by_column.columns, by_column.rows))
        self.votes = sparse(by_column.starts, by_column.columns, votes)
        self.rules = Rules(
            k=int(spec.k),
            comparison=COMPARISONS.index(similarity.comparison),
            significance=float(similarity.significance or 0),
            ranking=list(RANKINGS).index(spec.negatives),
            nearest_first={"nearest": True, "raters": False}[spec.peers],
        )
        self.search = Search(self.table, self.votes, self.rules, len(ratings))

    def _averages_of(self, baseline: BaselineModel) -> Averages:
        return Averages.of(baseline).T if self.by_item else Averages.of(baseline)

    def centered(self, data: Vector, cells: Cells) -> Vector:
        """x: what the measure compares."""
        measure = self.spec.similarity.definition
        x = measure.deviation(data, cells)
        if self.spec.similarity.importance == "deviations" and not measure.pair_means:
            return x * self.importance[cells.columns]
        return x

    def estimate(self, rows: Positions, columns: Positions) -> Estimates:
        users, items = (columns, rows) if self.by_item else (rows, columns)
        return self.predictions(Cells(self.averages, users, items), self.averages_for(self.search, users, items))

    def predictions(self, cells: Cells, average: Vector) -> Estimates:
        no_peers = np.isnan(average)
        return Estimates(
            np.where(no_peers, self.formula.fallback(cells), self.formula.predict(cells, average)), no_peers
        )

    def averages_for(self, search: Search, users: Positions, items: Positions) -> Vector:
        """avg(t) for cells in any order, on all cores. A cell takes a few passes over its item's raters."""
        return row_by_row(search.averages, users, items, self._comparison_costs, 8.0 * np.diff(search.votes.starts))

    @cached_property
    def _comparison_costs(self) -> Vector:
        compared = self.compared
        pairs = np.bincount(compared.rows, compared.item_counts[compared.columns], len(compared.users))
        return pairs + 3.0 * len(compared.users)

    def neighborhood(self, own: int, target: int = UNKNOWN) -> Neighborhood:
        """Run the prediction loop for one cell, and keep what it worked out on the way."""
        return self.search.neighborhood(own, target)
