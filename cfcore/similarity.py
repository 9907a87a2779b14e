"""Every similarity is one formula: center two rows into x and y, then Σ x_j y_j / (‖x‖ ‖y‖) over the shared columns.

This file does the centering. The sums are loops, in neighbor_loops.py.
"""

from dataclasses import dataclass, replace

import numpy as np

from cfcore import checks
from cfcore.arrays import Vector
from cfcore.baseline import Baseline
from cfcore.errors import SettingError
from cfcore.ratings import Ratings

MEASURES = ("pearson", "cosine", "pearson_shared", "adjusted_cosine", "residual")
NORMS = (None, "shared", "all")
IMPORTANCES = (None, "ratings", "deviations")


@dataclass(frozen=True)
class Similarity:
    measure: str = "pearson"
    norms: str | None = None  # None: "all" for cosine, "shared" for the rest
    significance: float | None = None  # β: multiply by min(|S|, β)/β
    importance: str | None = None  # weigh column j by ln(M/m_j)

    def __post_init__(self) -> None:
        checks.one_of(self, "measure", MEASURES)
        checks.one_of(self, "norms", NORMS)
        checks.one_of(self, "importance", IMPORTANCES)
        if self.significance is not None:
            checks.number("significance", self.significance, zero_allowed=False)
        if self.measure == "pearson_shared" and self.norms == "all":
            raise SettingError("norms must be 'shared' or None with measure='pearson_shared', not 'all'.")

    @property
    def centers(self) -> bool:
        """Whether anything is subtracted from the ratings."""
        return self.measure != "cosine"

    @property
    def norms_over_all(self) -> bool:
        return self.norms == "all" or (self.norms is None and self.measure == "cosine")

    def factor(self, overlap: int) -> float:
        """What the similarity discount multiplies by."""
        return 1.0 if self.significance is None else min(overlap, self.significance) / self.significance

    @property
    def undiscounted(self) -> "Similarity":
        return replace(self, significance=None, importance=None)


@dataclass(frozen=True)
class Centering:
    """The ratings as the similarity sees them. The vectors line up with the ratings' `values`."""

    importance: Vector  # w_j for each column
    data: Vector  # the rating, times w_j under importance="ratings"
    centers: Vector  # what is subtracted from it
    deviation_weights: Vector  # for each column: w_j under importance="deviations", else 1


def importance_weights(ratings: Ratings) -> Vector:
    """w_j = ln(M/m_j): agreeing on what everyone rated says little."""
    return np.log(len(ratings.users) / np.maximum(ratings.item_counts, 1))


def center(ratings: Ratings, similarity: Similarity, baseline: Baseline, by_item: bool) -> Centering:
    """`ratings` has a row for each of the things being compared, so it is the transpose when `by_item`."""
    weights = importance_weights(ratings)
    if similarity.importance == "ratings":  # from here on, as if the weighted matrix were the data
        ratings = replace(ratings, values=ratings.values * weights[ratings.columns])
    match similarity.measure:
        case "pearson":
            centers = ratings.user_means[ratings.rows]
        case "adjusted_cosine":
            centers = ratings.item_means[ratings.columns]
        case "residual" if by_item:  # the baseline treats users and items differently, so fit it the right way up
            centers = baseline.fit(ratings.T).at(ratings.columns, ratings.rows)
        case "residual":
            centers = baseline.fit(ratings).at(ratings.rows, ratings.columns)
        case _:  # cosine subtracts nothing, and pearson_shared has another mean for every pair
            centers = np.zeros(len(ratings))
    deviation_weights = weights if similarity.importance == "deviations" else np.ones_like(weights)
    return Centering(weights, ratings.values, centers, deviation_weights)
