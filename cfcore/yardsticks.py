"""Two methods that know nothing about the user. Any other method has to beat them."""

from dataclasses import dataclass

import numpy as np

from cfcore.arrays import Positions, Vector, lookup
from cfcore.model import Cost, Estimates, Explanation, MethodSpec, Model
from cfcore.ratings import Ratings


class ItemScores(Model[Explanation]):
    """Gives every user the same score for an item."""

    def __init__(self, ratings: Ratings, term: str, scores: Vector, unknown: float) -> None:
        super().__init__(ratings)
        self.term, self.scores, self.unknown = term, scores, unknown

    def estimate(self, rows: Positions, columns: Positions) -> Estimates:
        return Estimates(lookup(self.scores, columns, self.unknown), np.zeros(len(rows), dtype=bool))

    def explain_cell(self, row: int, column: int) -> Explanation:
        score = self.estimate(np.array([row]), np.array([column])).values[0]
        return Explanation(terms={self.term: float(score)}, fallback=None)


@dataclass(frozen=True)
class GlobalMean(MethodSpec):
    """r̂_ui = μ."""

    def fit(self, ratings: Ratings) -> ItemScores:
        return ItemScores(ratings, "μ", np.full(len(ratings.items), ratings.mean), ratings.mean)

    def cost(self, ratings: Ratings) -> Cost:
        return Cost(len(ratings))


@dataclass(frozen=True)
class MostPopular(MethodSpec):
    """Ranks items by m_i, their number of ratings. That makes a list, but it is no prediction of a rating."""

    rates = False

    def fit(self, ratings: Ratings) -> ItemScores:
        return ItemScores(ratings, "m_i", ratings.item_counts, 0)

    def cost(self, ratings: Ratings) -> Cost:
        return Cost(len(ratings))
