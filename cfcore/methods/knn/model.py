"""The k-NN spec, and what its model offers."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from cfcore.arrays import Matrix, Positions, Vector
from cfcore.errors import RatingsError
from cfcore.messages import say
from cfcore.methods.knn.explanation import NeighborExplanation, explain_neighbors
from cfcore.methods.knn.newcomer import NeighborNewcomer
from cfcore.methods.knn.pair import PairWorking, explain_pair
from cfcore.methods.knn.prediction import Predictor
from cfcore.methods.knn.settings import KNNSettings
from cfcore.model import Model
from cfcore.names import name_of
from cfcore.ratings import Ratings
from cfcore.recommending.fold_in import Profile


@dataclass(frozen=True, kw_only=True)
class KNN(KNNSettings):
    """With avg(t) = Σ sim(u,v)·t_v / Σ|sim(u,v)| over the peer group, `formula` gives r̂_ui:

    "lecture"   b_ui + avg(r_vi − r̄_v)       "mean"   r̄_u + avg(r_vi − r̄_v)
    "residual"  b_ui + avg(r_vi − b_vi)      "raw"    avg(r_vi)
    """

    def fit(self, ratings: Ratings) -> KNNModel:
        return KNNModel(self, ratings)


class KNNModel(Predictor, Model[NeighborExplanation]):
    spec: KNN

    def similarity(self, a: object, b: object) -> float:
        """Of two users, or of two items when by="item". NaN where it is undefined."""
        return float(self.neighborhood(self._position(a)).work.similarity[self._position(b)])

    def similarities(self, positions: Positions) -> Matrix:
        """All pairs among a few users (or items), given by position."""
        return np.array([self.neighborhood(own).work.similarity[positions] for own in positions])

    def explain_similarity(self, a: object, b: object) -> PairWorking:
        return explain_pair(self, self._position(a), self._position(b))

    def explain_cell(self, row: int, column: int) -> NeighborExplanation:
        return explain_neighbors(self, self.undiscounted, row, column)

    def fold_in(self, columns: Positions, values: Vector) -> NeighborNewcomer:
        return NeighborNewcomer(self, Profile.checked(self.ratings, columns, values))

    @cached_property
    def undiscounted(self) -> KNNModel:
        """The same model with both discounts off, to show what they change."""
        plain = self.spec.similarity.undiscounted
        return self if plain == self.spec.similarity else replace(self.spec, similarity=plain).fit(self.ratings)

    def _position(self, name: object) -> int:
        if name_of(name) not in self.compared.user_index:
            raise RatingsError(
                say("This model compares items, and no item is named “{name}”.", name=str(name))
                if self.by_item
                else say("This model compares users, and no user is named “{name}”.", name=str(name))
            )
        return self.compared.user_index[name_of(name)]
