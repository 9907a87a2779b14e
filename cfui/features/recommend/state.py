"""What a visitor has rated and chosen on the Recommend page."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from cfcore.recommending.fold_in import Profile
from cfui.features.recommend import stored
from cfui.features.recommend.own_ratings import OwnRatings
from cfui.kit.browser import storage
from cfui.kit.keeping import Document
from cfui.kit.session import Session
from cfui.lab.sources import Source, find_source

EXAMPLE_RATINGS = 20


@dataclass
class Visitor:
    source: str | None = None
    own: OwnRatings = field(default_factory=OwnRatings)
    data_key: str = ""  # under which `own` has the ratings for the data on show
    user: str | None = None  # whom the lists are for, if not the visitor
    top_n: int = 10
    min_support: dict[str, int] = field(default_factory=dict)  # by the data's fingerprint, once changed
    query: str = ""
    shelf: str = "popular"
    first_shown: int = 0
    map_query: str = ""
    located: int | None = None

    def to_document(self) -> Document:
        return {"source": self.source}

    def take_up(self, kept: Document) -> None:
        self.source = stored.sound(kept.get("source"), stored.SourceKind)


def keep_in_browser(session: Session, visitor: Visitor) -> None:
    """All tabs share the ratings, and each has its own choice of data."""
    storage.restore(session, "recommend", visitor.own)
    if storage.restore(session, "recommend_choice", visitor, shared=False):
        visitor.source = visitor.source or visitor.own.source
    if source := find_source(session, visitor):
        visitor.data_key = visitor.own.open(source, session.lesson)
    storage.keep(session, "recommend")
    storage.keep(session, "recommend_choice")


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
    own = Profile.from_names(ratings, visitor.own.of(visitor.data_key))
    if len(own.values):
        return Person(own, None)
    typical = min(EXAMPLE_RATINGS, len(ratings.items) / 2)  # enough to go on, and something left to recommend
    distance = np.where(ratings.user_counts > 0, np.abs(ratings.user_counts - typical), np.inf)
    row = int(np.lexsort((-(ratings.pattern @ ratings.item_counts), distance))[0])  # then by well-known items
    return Person(Profile.of_user(ratings, row), ratings.users[row], is_example=True)
