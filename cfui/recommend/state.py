"""What a visitor has rated and chosen on the Recommend page. Their own browser keeps the ratings."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from cfcore.fold_in import Profile
from cfcore.scale import LARGEST_RATING
from cfui.browser import storage
from cfui.heavy.sources import KINDS, Source
from cfui.state.keeping import Document
from cfui.state.session import Session

STORAGE = "recommend"
MOST_RATED = 300
EXAMPLE_RATINGS = 20


@dataclass
class Visitor:
    source: str | None = None
    rated: dict[str, dict[str, float]] = field(default_factory=lambda: {kind: {} for kind in KINDS})  # by item name
    user: str | None = None  # whom the lists are for, if not the visitor
    top_n: int = 10
    min_support: dict[str, int] = field(default_factory=dict)  # by the data's fingerprint, once changed
    query: str = ""
    shelf: str = "popular"
    first_shown: int = 0
    map_query: str = ""
    located: int | None = None

    def rate(self, kind: str, item: str, rating: float | None) -> None:
        rated = self.rated[kind]
        if rating is None:
            rated.pop(item, None)
        elif item in rated or len(rated) < MOST_RATED:
            rated[item] = float(rating)
        else:
            raise ValueError(f"The limit is {MOST_RATED} ratings. Take one away first.")

    def to_document(self) -> Document:
        return {"source": self.source, "rated": self.rated}

    def take_up(self, kept: Document) -> None:
        try:
            source, rated = kept["source"], {kind: list(kept["rated"][kind].items()) for kind in KINDS}
        except (KeyError, TypeError, AttributeError):
            return
        self.source = self.source or (source if source in KINDS else None)
        for kind, pairs in rated.items():
            numbers = [pair for pair in pairs if type(pair[1]) in (int, float) and abs(pair[1]) <= LARGEST_RATING]
            self.rated[kind] = dict(numbers[:MOST_RATED])


def keep_in_browser(session: Session, visitor: Visitor) -> None:
    storage.restore(session, STORAGE, visitor)
    storage.keep(session, STORAGE)


class Person(NamedTuple):
    """Whom the lists are for."""

    profile: Profile
    name: str | None  # None for the visitor
    is_example: bool = False


def person_of(visitor: Visitor, source: Source) -> Person:
    """A user of the data, or the visitor. Until the visitor has rated something, a user stands in as an example."""
    ratings = source.ratings
    if visitor.user in ratings.user_index:
        return Person(Profile.of_user(ratings, ratings.user_index[visitor.user]), visitor.user)
    own = Profile.from_names(ratings, visitor.rated[source.kind])
    if len(own.values):
        return Person(own, None)
    typical = min(EXAMPLE_RATINGS, len(ratings.items) / 2)  # enough to go on, and something left to recommend
    distance = np.where(ratings.user_counts > 0, np.abs(ratings.user_counts - typical), np.inf)
    row = int(np.lexsort((-(ratings.pattern @ ratings.item_counts), distance))[0])  # then by well-known items
    return Person(Profile.of_user(ratings, row), ratings.users[row], is_example=True)
