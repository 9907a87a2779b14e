"""One more person for a fitted k-NN model: a new row to compare if user-based, a new column of votes if item-based.

The model's means, biases, importance weights and item similarities stay as they are.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from cfcore.arrays import Positions, Vector
from cfcore.fast.sparse import one_row
from cfcore.methods.baseline import BaselineModel
from cfcore.methods.knn.deviations import Averages, Cells
from cfcore.methods.knn.peers import average_raters
from cfcore.methods.knn.prediction import Neighborhood, Predictor
from cfcore.methods.knn.workspace import new_workspace
from cfcore.recommending.fold_in import NO_VOTES, Profile, Scores, Voters, Votes

MOST_SIMILARITIES = 2_000_000  # held at once


@dataclass(frozen=True)
class NeighborNewcomer:
    model: Predictor
    profile: Profile

    def scores(self, candidates: Positions) -> Scores:
        return self._by_item(candidates) if self.model.by_item else self._by_user(candidates)

    def _by_user(self, candidates: Positions) -> Scores:
        """The person is one more row, whom no item lists as a rater."""
        model, (columns, values), u = self.model, self.profile, len(self.model.ratings.users)
        data = values * model.importance[columns] if model.spec.similarity.importance == "ratings" else values
        x = model.centered(data, self._cells(model.data_baseline, data, columns))
        table = model.table._replace(by_user=one_row(u, columns, x), squares=np.append(model.table.squares, x @ x))
        search = model.search._replace(table=table)

        def votes(place: int) -> Votes:
            raters = model.by_column.span(candidates[place])
            found = search.neighborhood(u, candidates[place])
            return _votes(found, model.by_column.columns[raters], model.by_column.values[raters])

        averages = search.averages(np.full_like(candidates, u), candidates)
        return self._scores(candidates, averages, "neighbors", votes)

    def _by_item(self, candidates: Positions) -> Scores:
        """On the transposed matrix, the person is column 0, and the items that they rated are its raters."""
        model, (columns, values) = self.model, self.profile
        t = model.formula.vote(values, self._cells(model.baseline, values, columns))
        search = model.search._replace(votes=one_row(0, columns, t))
        if model.rules.nearest_first or len(columns) * len(candidates) > MOST_SIMILARITIES:
            averages = model.averages_for(search, candidates, np.zeros_like(candidates))
        else:  # similarity is symmetric, so compare the few rated items, rather than each candidate
            similarities, averages = np.empty((len(candidates), len(columns))), np.empty(len(candidates))
            for n, rated in enumerate(columns):
                similarities[:, n] = model.neighborhood(rated).work.similarity[candidates]
            similarities[candidates[:, None] == columns] = np.nan  # no item is its own neighbor
            loop = average_raters.for_size(len(model.ratings))
            loop(similarities, search.votes.values, model.rules, new_workspace(len(columns)), averages)

        def votes(place: int) -> Votes:
            found = _votes(search.neighborhood(candidates[place], 0), columns, values)
            return Votes(*(part[found.weights.round(12) != 0] for part in found))

        return self._scores(candidates, averages, "rated_items", votes)

    def _cells(self, baseline: BaselineModel, values: Vector, items: Positions) -> Cells:
        """The person's cells for these items, where `values` stand for their ratings."""
        person, folded = np.zeros_like(items), baseline.fold_in(self.profile.columns, values)
        mean = values.mean() if len(values) else baseline.ratings.mean
        averages = Averages.of(baseline)._replace(
            user_means=np.array([mean]), baseline=lambda rows, columns: folded.at(columns)
        )
        return Cells(averages.T, items, person) if self.model.by_item else Cells(averages, person, items)

    def _scores(self, candidates: Positions, averages: Vector, voters: Voters, votes: Callable[[int], Votes]) -> Scores:
        cells = self._cells(self.model.baseline, self.profile.values, candidates)
        values, fallback = self.model.predictions(cells, averages)
        start = self.model.predictions(cells, 0 * averages).values  # what they would be if every vote were 0
        return Scores(start, values - start, fallback, voters, votes)


def _votes(found: Neighborhood, raters: Positions, ratings: Vector) -> Votes:
    if np.isnan(found.average):
        return NO_VOTES
    similarity, given = found.work.similarity[found.peers], ratings[np.searchsorted(raters, found.peers)]
    return Votes(found.peers, given, similarity / np.abs(similarity).sum(), found.votes)
