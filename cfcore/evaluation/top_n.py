"""Judges a model's top-N lists by the held-out ratings. The work is bounded, whatever the size of the data."""

import numpy as np

from cfcore.arrays import Positions
from cfcore.evaluation.metrics import ListQuality, list_quality
from cfcore.model import Explanation, Model, best_first
from cfcore.ratings import Ratings

MOST_USERS = 100
MOST_CANDIDATES = 1_000


def liked_from(ratings: Ratings) -> float:
    """A rating in the top quarter of the scale counts as liked: 4 or more on a scale of 1 to 5."""
    low, high = ratings.scale
    return low + 0.75 * (high - low)


def most_rated(ratings: Ratings, most: int, min_support: int = 1) -> Positions:
    """The items with the most ratings, the most rated first."""
    columns = best_first(ratings.item_counts)[:most]
    return columns[ratings.item_counts[columns] >= min_support].astype(np.int32)


def judge_lists(model: Model[Explanation], test: Ratings, n: int, seed: int) -> tuple[ListQuality, int]:
    """The mean quality over a seeded sample of the users who liked a held-out item, and the size of that sample."""
    training, liked = model.ratings, test.subset(test.values >= liked_from(test))
    users = np.random.RandomState(seed).permutation(np.flatnonzero(liked.user_counts))[:MOST_USERS]
    if not len(users):
        return ListQuality(np.nan, np.nan, np.nan), 0
    candidates = np.sort(most_rated(training, MOST_CANDIDATES))  # in the data's order, so no tie goes by popularity
    rows, columns = np.repeat(users, len(candidates)), np.tile(candidates, len(users))
    unseen, is_liked = ~training.is_rated(rows, columns), liked.is_rated(rows, columns).reshape(len(users), -1)
    scores = np.where(unseen, model.estimate(rows, columns).values, -np.inf).reshape(len(users), -1)
    qualities = [
        list_quality(is_liked[place, best_first(scores[place])[:n]], liked.user_counts[user], n)
        for place, user in enumerate(users)
    ]
    return ListQuality(*np.mean(qualities, axis=0).tolist()), len(users)
