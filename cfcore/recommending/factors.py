"""What a factor model adds to a list: each rating's share in a score, and a map of the items."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from cfcore.arrays import Matrix, Positions, Vector
from cfcore.methods.factors.model import MF, MFModel
from cfcore.model import best_first
from cfcore.ratings import Ratings
from cfcore.recommending.fold_in import Profile, Scores, Votes
from cfcore.tuned import ALS

FEW_RATINGS = 5_000  # with fewer, the tuned λ shrinks every factor to 0
TUNED_SCALE_WIDTH = 4.5  # λ is in rating points, and was tuned on a scale of 0.5 to 5
NO_LENGTH = 1e-6  # factors this short, next to the scale, are what is left of the random start


def als_for(ratings: Ratings) -> MF:
    als = ALS if len(ratings) >= FEW_RATINGS else replace(ALS, factors=3, reg=1, reg_bias=2)
    return replace(als, reg=als.reg * (ratings.scale[1] - ratings.scale[0]) / TUNED_SCALE_WIDTH)


def factor_scores(model: MFModel, profile: Profile, candidates: Positions) -> Scores:
    solved = model.fold_in(*profile)

    def votes(place: int) -> Votes:
        return Votes(*profile, model.Q[candidates[place]] @ solved.influence, solved.targets)

    return Scores(solved.baseline[candidates], solved.what[candidates], solved.fallback[candidates], "ratings", votes)


class ItemMap:
    def __init__(self, model: MFModel) -> None:
        self.model = model

    @cached_property
    def _lengths(self) -> Vector:
        lengths = np.linalg.norm(self.model.Q, axis=1)
        return np.where(lengths**2 > NO_LENGTH * np.ptp(self.model.ratings.scale), lengths, np.nan)

    def nearest(self, column: int, n: int, among: Positions) -> tuple[Positions, Vector]:
        """The n other items whose factors point most nearly the same way, and the cosines of those angles."""
        Q = self.model.Q
        cosines = Q[among] @ Q[column] / (self._lengths[among] * self._lengths[column])
        defined = ~np.isnan(cosines) & (among != column)
        nearest = best_first(cosines[defined])[:n]
        return among[defined][nearest], cosines[defined][nearest]

    @cached_property
    def axes(self) -> Matrix | None:
        """K × 2: the directions in which the items' factors spread most. None if there are no factors to speak of."""
        if np.isnan(self._lengths).all():
            return None
        Q, most_rated = self.model.Q, self.model.ratings.item_counts.argmax()
        axes = np.linalg.eigh(Q.T @ Q).eigenvectors[:, [-1, -2]]
        return axes * np.where(Q[most_rated] @ axes < 0, -1, 1)  # an axis has no sign of its own

    def places(self, columns: Positions, profile: Profile) -> tuple[Matrix, Vector]:
        """Where these items' q_i and the person's p_u fall."""
        axes = np.zeros((self.model.spec.factors, 2)) if self.axes is None else self.axes
        return self.model.Q[columns] @ axes, self.model.fold_in(*profile).p @ axes
