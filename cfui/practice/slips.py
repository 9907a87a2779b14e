"""The known mistakes. Each topic computes what they lead to."""

from enum import Enum

import numpy as np

from cfcore import Ratings


class Slip(Enum):
    """Each name completes "You…", and the advice follows it."""

    MINUS_ONE = "used −1 as a rating", "It only marks a blank: leave that cell out of every sum and count."
    ZERO = "used 0 as a rating", "A blank is not a low rating: leave that cell out of every sum and count."
    NO_MEAN = "forgot to add the mean back", "That is only a deviation. Add what it deviates from."
    MEANS_AS_BIASES = "took the means for the biases", "A bias is how far a mean is above μ, so subtract μ."
    SHARED_MEANS = "took the means over the shared items only", "Here a mean is over all of that user's ratings."
    WHOLE_NORMS = "took the norms over all ratings", "Pearson's norms are over the shared items only."
    SHARED_NORMS = "took the norms over the shared items only", "Cosine's norms are over all that each user rated."
    CENTERED = "subtracted the means", "That gives Pearson. Cosine takes the ratings as they are."
    NO_DISCOUNT = "forgot the discount", "That is the value before it is applied."
    LOG_10 = "took the logarithm to base 10", "Use ln, the natural logarithm."
    RATERS_FIRST = "chose raters before neighbors", "Take the k nearest first, and only then drop those with a blank."
    BY_MAGNITUDE = "ranked by |sim|", "Rank by the signed value: a similarity of −0.9 is far, not near."
    MINUS_ONE_VOTE = "used a neighbor's −1 as a rating", "It marks a blank, so that neighbor is not a peer."
    ZERO_VOTE = "used 0 as a neighbor's rating", "A neighbor with a blank there is not a peer."
    NO_ABSOLUTE = "dropped the absolute value", "Divide by Σ|sim|, in which a negative similarity counts as positive."
    ONE_BIAS = "left out one of the biases", "Other books start from one mean. Here the start is μ + βᵤ + βᵢ."
    CROSSED = "paired the wrong factors", "Multiply first by first, and second by second."
    NO_LAMBDA = "forgot λ", "The penalty takes part too, and pulls the factors toward 0."
    WHOLE_LAMBDA = "used all of λ", "One rating carries only its share: λ/nᵤ for the user, λ/mᵢ for the item."
    UPDATED_P = "used the updated p in q's update", "Every right-hand side is from before the update."
    UPDATED_ERROR = "used the updated p for a new error and in q's update", "One e, and the old p, serve both updates."
    TARGET_IN_R = "kept the target item in R", "R holds the user's other items only."
    NO_ROOT = "divided by |R|", "Divide by its square root."
    NO_DIVISION = "did not divide the sum", "Divide it by √|R|."
    NO_P = "left out pᵤ", "The items' pull is added to the user's own vector."

    # Routes that some exercises cannot allow. Those give the advice beforehand.
    ROUNDED_RECIPROCAL = "rounded 1/det", "Do not round 1/det, which is too small for that: divide by the determinant."
    ROUNDED_SQUARE = "rounded w²", "Do not round w², which is too small for that: multiply each rating by w first."
    ROUNDED_EARLY = "rounded to 2 decimals along the way", "Keep at least 3 decimals along the way."

    def __init__(self, deed: str, advice: str) -> None:
        self.deed, self.advice = deed, advice


def filled(ratings: Ratings, value: float) -> Ratings:
    """The data of someone who takes every blank for a rating."""
    matrix = np.nan_to_num(ratings.to_matrix(), nan=value)
    return Ratings.from_matrix(matrix, ratings.users, ratings.items, missing=None)


def misread(ratings: Ratings) -> dict[Slip, Ratings]:
    return {Slip.MINUS_ONE: filled(ratings, -1), Slip.ZERO: filled(ratings, 0)}
