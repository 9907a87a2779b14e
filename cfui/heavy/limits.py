"""What is too much for a shared server. A fit cannot be stopped halfway, so each must be short and small."""

from cfcore import KNN, MF, Ratings
from cfcore.model import Spec

MOST_FACTORS = 6_500_000  # numbers in P and Q, of which training keeps several copies
MOST_OPERATIONS = 2e10  # in one fit: the tuned settings stay well under it on a million ratings
MOST_LEFT_OUT = 300  # leave-one-out fits once for each rating


def check_affordable(spec: Spec, ratings: Ratings) -> None:
    operations, numbers = 0.0, 0
    if isinstance(spec, MF):
        numbers = sum(ratings.shape) * spec.factors
        operations = spec.steps * len(ratings) * spec.factors * (spec.factors / 5 if spec.solver == "als" else 1)
    elif isinstance(spec, KNN):
        compared, shared = ratings.user_counts, ratings.item_counts
        compared, shared = (shared, compared) if spec.by == "item" else (compared, shared)
        operations = len(compared) ** 2 + float(shared @ shared)
    if operations > MOST_OPERATIONS or numbers > MOST_FACTORS:
        raise ValueError(
            "That is too much for a shared server. Use smaller settings or less data, or cfcore in Python."
        )
