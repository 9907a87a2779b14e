"""The known mistakes. Each topic computes what they lead to."""

from enum import Enum

import numpy as np

from cfcore import Ratings
from cfcore.messages import say


class Slip(Enum):
    """A member's name is its id. Each has an entry for lists of slips, a sentence for the learner, and advice."""

    MINUS_ONE = (
        say("used −1 as a rating"),
        say("It looks as if you used −1 as a rating."),
        say("It only marks a blank: leave that cell out of every sum and count."),
    )
    ZERO = (
        say("used 0 as a rating"),
        say("It looks as if you used 0 as a rating."),
        say("A blank is not a low rating: leave that cell out of every sum and count."),
    )
    NO_MEAN = (
        say("forgot to add the mean back"),
        say("It looks as if you forgot to add the mean back."),
        say("That is only a deviation. Add what it deviates from."),
    )
    MEANS_AS_BIASES = (
        say("took the means for the biases"),
        say("It looks as if you took the means for the biases."),
        say("A bias is how far a mean is above μ, so subtract μ."),
    )
    SHARED_MEANS = (
        say("took the means over the shared items only"),
        say("It looks as if you took the means over the shared items only."),
        say("Here a mean is over all of that user's ratings."),
    )
    WHOLE_NORMS = (
        say("took the norms over all ratings"),
        say("It looks as if you took the norms over all ratings."),
        say("Pearson's norms are over the shared items only."),
    )
    SHARED_NORMS = (
        say("took the norms over the shared items only"),
        say("It looks as if you took the norms over the shared items only."),
        say("Cosine's norms are over all that each user rated."),
    )
    CENTERED = (
        say("subtracted the means"),
        say("It looks as if you subtracted the means."),
        say("That gives Pearson. Cosine takes the ratings as they are."),
    )
    NO_DISCOUNT = (
        say("forgot the discount"),
        say("It looks as if you forgot the discount."),
        say("That is the value before it is applied."),
    )
    LOG_10 = (
        say("took the logarithm to base 10"),
        say("It looks as if you took the logarithm to base 10."),
        say("Use ln, the natural logarithm."),
    )
    RATERS_FIRST = (
        say("chose raters before neighbors"),
        say("It looks as if you chose raters before neighbors."),
        say("Take the k nearest first, and only then drop those with a blank."),
    )
    BY_MAGNITUDE = (
        say("ranked by |sim|"),
        say("It looks as if you ranked by |sim|."),
        say("Rank by the signed value: a similarity of −0.9 is far, not near."),
    )
    MINUS_ONE_VOTE = (
        say("used a neighbor's −1 as a rating"),
        say("It looks as if you used a neighbor's −1 as a rating."),
        say("It marks a blank, so that neighbor is not a peer."),
    )
    ZERO_VOTE = (
        say("used 0 as a neighbor's rating"),
        say("It looks as if you used 0 as a neighbor's rating."),
        say("A neighbor with a blank there is not a peer."),
    )
    NO_ABSOLUTE = (
        say("dropped the absolute value"),
        say("It looks as if you dropped the absolute value."),
        say("Divide by Σ|sim|, in which a negative similarity counts as positive."),
    )
    ONE_BIAS = (
        say("left out one of the biases"),
        say("It looks as if you left out one of the biases."),
        say("Other books start from one mean. Here the start is μ + βᵤ + βᵢ."),
    )
    CROSSED = (
        say("paired the wrong factors"),
        say("It looks as if you paired the wrong factors."),
        say("Multiply first by first, and second by second."),
    )
    NO_LAMBDA = (
        say("forgot λ"),
        say("It looks as if you forgot λ."),
        say("The penalty takes part too, and pulls the factors toward 0."),
    )
    WHOLE_LAMBDA = (
        say("used all of λ"),
        say("It looks as if you used all of λ."),
        say("One rating carries only its share: λ/nᵤ for the user, λ/mᵢ for the item."),
    )
    UPDATED_P = (
        say("used the updated p in q's update"),
        say("It looks as if you used the updated p in q's update."),
        say("Every right-hand side is from before the update."),
    )
    UPDATED_ERROR = (
        say("used the updated p for a new error and in q's update"),
        say("It looks as if you used the updated p for a new error and in q's update."),
        say("One e, and the old p, serve both updates."),
    )
    TARGET_IN_R = (
        say("kept the target item in R"),
        say("It looks as if you kept the target item in R."),
        say("R holds the user's other items only."),
    )
    NO_ROOT = (
        say("divided by |R|"),
        say("It looks as if you divided by |R|."),
        say("Divide by its square root."),
    )
    NO_DIVISION = (
        say("did not divide the sum"),
        say("It looks as if you did not divide the sum."),
        say("Divide it by √|R|."),
    )
    NO_P = (
        say("left out pᵤ"),
        say("It looks as if you left out pᵤ."),
        say("The items' pull is added to the user's own vector."),
    )

    # Routes that some exercises cannot allow. Those give the advice beforehand.
    ROUNDED_RECIPROCAL = (
        say("rounded 1/det"),
        say("It looks as if you rounded 1/det."),
        say("Do not round 1/det, which is too small for that: divide by the determinant."),
    )
    ROUNDED_SQUARE = (
        say("rounded w²"),
        say("It looks as if you rounded w²."),
        say("Do not round w², which is too small for that: multiply each rating by w first."),
    )
    ROUNDED_EARLY = (
        say("rounded to 2 decimals along the way"),
        say("It looks as if you rounded to 2 decimals along the way."),
        say("Keep at least 3 decimals along the way."),
    )

    def __init__(self, deed: str, diagnosis: str, advice: str) -> None:
        self.deed, self.diagnosis, self.advice = deed, diagnosis, advice


def filled(ratings: Ratings, value: float) -> Ratings:
    """The data of someone who takes every blank for a rating."""
    matrix = np.nan_to_num(ratings.to_matrix(), nan=value)
    return Ratings.from_matrix(matrix, ratings.users, ratings.items, missing=None)


def misread(ratings: Ratings) -> dict[Slip, Ratings]:
    return {Slip.MINUS_ONE: filled(ratings, -1), Slip.ZERO: filled(ratings, 0)}
