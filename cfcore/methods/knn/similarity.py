"""Every similarity is one formula: center two rows into x and y, then Σ x_j y_j / (‖x‖ ‖y‖) over the shared columns.

This file does the centering. The sums are loops, in neighbor_loops.py.
"""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from cfcore.arrays import Vector
from cfcore.errors import SettingError
from cfcore.messages import say
from cfcore.methods.baseline import Baseline
from cfcore.ratings import Ratings
from cfcore.settings import Checked, Range, setting

Importance = Literal["ratings", "deviations"]
IMPORTANCE_TEXTS = {
    "ratings": (
        say("Ratings"),
        say("Multiply column j by wⱼ = ln(M/mⱼ), then compare as if that matrix were the data."),
    ),
    "deviations": (say("Deviations"), say("Center first, then multiply each deviation by wⱼ = ln(M/mⱼ).")),
}


@dataclass(frozen=True)
class Similarity(Checked):
    measure: Literal["pearson", "cosine", "pearson_shared", "adjusted_cosine", "residual"] = setting(
        "pearson",
        say("Measure"),
        texts={
            "pearson": (say("Pearson"), say("From each of the two, subtract the mean of all its ratings.")),
            "cosine": (say("Cosine"), say("Subtract nothing from the ratings.")),
            "pearson_shared": (
                say("Pearson, shared means"),
                say("From each of the two, subtract its mean over the shared ratings only."),
            ),
            "adjusted_cosine": (
                say("Adjusted cosine"),
                say("Subtract the item's mean to compare users, and the user's to compare items."),
            ),
            "residual": (say("Residual"), say("Subtract the baseline μ + βᵤ + βᵢ.")),
        },
    )
    norms: Literal["shared", "all"] | None = setting(
        None,
        say("Norms"),
        texts={
            None: (
                say("The measure's usual"),
                say("Cosine takes whole rows; the other measures take the shared ratings."),
            ),
            "shared": (say("Shared items"), say("Take ‖x‖ and ‖y‖ over the shared ratings only.")),
            "all": (say("Whole rows"), say("Take ‖x‖ and ‖y‖ over all the ratings of each, as if blanks were 0.")),
        },
    )
    significance: float | None = setting(  # β: multiply by min(|S|, β)/β
        None,
        "β",
        term="discounted similarity",
        above_zero=True,
        small=Range(1, 100, 1),
        large=Range(1, 500, 1, (1, 5, 10, 25, 50, 100, 200)),
    )
    importance: Importance | None = setting(  # weigh column j by ln(M/m_j)
        None,
        say("Discount importance"),
        term="discounted importance",
        texts={None: (say("Off"), ""), **IMPORTANCE_TEXTS},
    )

    def __post_init__(self) -> None:
        super().__post_init__()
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
