"""What is too much for a shared server. A fit cannot be stopped halfway, so each must be short and small."""

from cfcore import Ratings
from cfcore.messages import say
from cfcore.model import MethodSpec, Spec

MOST_FACTORS = 6_500_000  # numbers in P and Q, of which training keeps several copies
MOST_OPERATIONS = 2e10  # in one fit: the tuned settings stay well under it on a million ratings
MOST_LEFT_OUT = 300  # leave-one-out fits once for each rating


def check_affordable(spec: Spec, ratings: Ratings) -> None:
    if not isinstance(spec, MethodSpec):
        raise TypeError(f"{type(spec).__name__} declares no cost.")
    operations, numbers = spec.cost(ratings)
    if operations > MOST_OPERATIONS or numbers > MOST_FACTORS:
        raise ValueError(
            say("That is too much for a shared server. Use smaller settings or less data, or cfcore in Python.")
        )
