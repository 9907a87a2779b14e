"""Top-N lists with their reasons, from one method of each kind, for anyone: in the data or not."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from cfcore import checks
from cfcore.arrays import Matrix, Positions, Vector
from cfcore.evaluation.top_n import most_rated
from cfcore.model import Explanation, Model, best_first
from cfcore.ratings import Ratings
from cfcore.recommending import fold_in
from cfcore.recommending.fold_in import Profile, Votes
from cfcore.tuned import ALS, BASELINE, ITEM_KNN, USER_KNN

MOST_CANDIDATES = 10_000
USUAL_SUPPORT = 50
FEW_RATINGS = 5_000  # with fewer, the tuned λ shrinks every factor to 0
TUNED_SCALE_WIDTH = 4.5  # λ is in rating points, and was tuned on a scale of 0.5 to 5
NO_LENGTH = 1e-6  # factors this short, next to the scale, are what is left of the random start


@dataclass(frozen=True)
class Recommendation:
    column: int
    score: float  # unclipped
    shown: float  # clipped to the scale
    baseline: float
    what: float
    fallback: bool
    votes: Votes  # those that raise the score most come first


def usual_support(ratings: Ratings) -> int:
    """One rating is no evidence. But a small or sparse table must still have something to recommend."""
    counts = np.sort(ratings.item_counts)[::-1][:100]
    return int(min(USUAL_SUPPORT, max(counts[-1] // 2, 2), max(counts[0], 1)))


class Recommender:
    def __init__(self, ratings: Ratings) -> None:
        self.ratings, width = ratings, ratings.scale[1] - ratings.scale[0]
        als = ALS if len(ratings) >= FEW_RATINGS else replace(ALS, factors=3, reg=1, reg_bias=2)
        self.baseline, self.by_user, self.by_item = BASELINE.fit(ratings), USER_KNN.fit(ratings), ITEM_KNN.fit(ratings)
        self.factors = replace(als, reg=als.reg * width / TUNED_SCALE_WIDTH).fit(ratings)
        self.popular = most_rated(ratings, MOST_CANDIDATES)

    def supported(self, min_support: int) -> Positions:
        """The most rated first."""
        checks.whole_number("min_support", min_support, least=0)
        return self.popular[self.ratings.item_counts[self.popular] >= min_support]

    def lists(self, profile: Profile, n: int, min_support: int) -> dict[str, list[Recommendation]]:
        """For "user", "item", "factors" and "baseline": the n best unrated items with enough ratings."""
        checks.whole_number("n", n, least=0)
        candidates = np.setdiff1d(self.supported(min_support), profile.columns)
        scores = {
            "user": fold_in.by_similar_users(self.by_user, profile, candidates),
            "item": fold_in.by_similar_items(self.by_item, profile, candidates),
            "factors": fold_in.by_factors(self.factors, profile, candidates),
            "baseline": fold_in.by_baseline(self.baseline, profile, candidates),
        }
        return {method: _best(self.baseline, each, candidates, n) for method, each in scores.items()}

    @cached_property
    def _lengths(self) -> Vector:
        lengths = np.linalg.norm(self.factors.Q, axis=1)
        return np.where(lengths**2 > NO_LENGTH * np.ptp(self.ratings.scale), lengths, np.nan)

    def nearest_items(self, column: int, n: int, min_support: int) -> tuple[Positions, Vector]:
        """The n other items whose factors point most nearly the same way, and the cosines of those angles."""
        others, Q = self.supported(min_support), self.factors.Q
        cosines = Q[others] @ Q[column] / (self._lengths[others] * self._lengths[column])
        defined = ~np.isnan(cosines) & (others != column)
        nearest = best_first(cosines[defined])[:n]
        return others[defined][nearest], cosines[defined][nearest]

    @cached_property
    def map_axes(self) -> Matrix | None:
        """K × 2: the directions in which the items' factors spread most. None if there are no factors to speak of."""
        if np.isnan(self._lengths).all():
            return None
        axes = np.linalg.eigh(self.factors.Q.T @ self.factors.Q).eigenvectors[:, [-1, -2]]
        return axes * np.where(self.factors.Q[self.popular[0]] @ axes < 0, -1, 1)  # an axis has no sign of its own

    def on_map(self, columns: Positions, profile: Profile) -> tuple[Matrix, Vector]:
        """Where these items' q_i and the person's p_u fall."""
        axes = np.zeros((self.factors.spec.factors, 2)) if self.map_axes is None else self.map_axes
        return self.factors.Q[columns] @ axes, fold_in.solve_for(self.factors, profile).p @ axes


def _best(model: Model[Explanation], scores: fold_in.Scores, candidates: Positions, n: int) -> list[Recommendation]:
    values, best = scores.values, []
    for place in best_first(values)[:n].tolist():
        votes = scores.votes(place)
        order = best_first(votes.contributions)
        best.append(
            Recommendation(
                column=int(candidates[place]),
                score=float(values[place]),
                shown=float(model.clip(values[place])),
                baseline=float(scores.baseline[place]),
                what=float(scores.what[place]),
                fallback=bool(scores.fallback[place]),
                votes=Votes(*(part[order] for part in votes)),
            )
        )
    return best
