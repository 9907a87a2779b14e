"""The models and the searchable titles of one data set. They are made once, shared, and only ever read."""

import re
import unicodedata
from collections.abc import Callable, Hashable
from functools import partial
from itertools import islice
from typing import Any, cast

import streamlit as st
from cachetools import LRUCache

from cfcore import Ratings
from cfcore.evaluation.top_n import most_rated
from cfcore.messages import say
from cfcore.methods.factors.model import MFModel
from cfcore.recommending.factors import ItemMap
from cfcore.recommending.fold_in import Profile
from cfcore.recommending.recommender import Recommendation, Recommender
from cfui.lab.sources import stop_with
from cfui.locale import translated
from cfui.methods.registry import LISTERS
from cfui.runtime.limits import check_affordable
from cfui.runtime.worker import WORKER, Failure, Job, QueueFullError

CACHE_BYTES = 200_000_000  # room for the bundled films beside one import of a million ratings
QUICK_RATINGS = 100


def _plain(text: str) -> str:
    """Without case, accents and apostrophes, so that "amelie" finds "Amélie"."""
    return re.sub("[\u0300-\u036f'’]", "", unicodedata.normalize("NFKD", text.casefold()))


class Catalog:
    def __init__(self, ratings: Ratings) -> None:
        specs = {method: lister.spec(ratings) for method, lister in LISTERS.items()}
        for spec in specs.values():
            check_affordable(spec, ratings)
        self.ratings, self.recommender = ratings, Recommender(ratings, specs)
        self.map = ItemMap(cast(MFModel, self.recommender.models["factors"]))
        by_popularity = most_rated(ratings, len(ratings.items), min_support=0).tolist()
        self._titles = {column: _plain(ratings.items[column]) for column in by_popularity}

    def search(self, query: str, most: int) -> list[int]:
        """The items whose title has every word, in any order: "the matrix" finds "Matrix, The". Most rated first."""
        text = _plain(query)
        words = re.findall(r"\w+", text) or text.split()
        matches = list(self._titles) if words else list(islice(self._titles, most))
        for word in words:
            matches = [column for column in matches if word in self._titles[column]]
        if words:  # for "up", the film Up comes before Superman
            whole = re.compile(rf"(?<!\w){re.escape(max(words, key=len))}(?!\w)")
            matches.sort(key=lambda column: not whole.search(self._titles[column]))
        return matches[:most]


def _bytes_of(catalog: Catalog) -> int:
    ratings, factors = catalog.ratings, catalog.map.model.spec.factors
    return min(50_000 + 150 * len(ratings) + (400 + 16 * factors) * sum(ratings.shape), CACHE_BYTES)


_CATALOGS: LRUCache[Hashable, Any] = LRUCache(CACHE_BYTES, _bytes_of)
_LONG_PROFILES: LRUCache[Hashable, Any] = LRUCache(8)


def catalog_of(ratings: Ratings) -> Catalog:
    catalog: Catalog = _wait_for(
        ratings.fingerprint, partial(Catalog, ratings), _CATALOGS, say("Training the models, once…")
    )
    return catalog


def lists_for(recommender: Recommender, profile: Profile, n: int, min_support: int) -> dict[str, list[Recommendation]]:
    """Some ten ratings take milliseconds. A user of the data may have thousands, and that is heavy work."""
    make = partial(recommender.lists, profile, n, min_support)
    if len(profile.values) <= QUICK_RATINGS:
        return make()
    key = recommender.ratings.fingerprint, profile.columns.tobytes(), profile.values.tobytes(), n, min_support
    lists: dict[str, list[Recommendation]] = _wait_for(key, make, _LONG_PROFILES, say("Weighing all those ratings…"))
    return lists


def _wait_for(key: Hashable, task: Callable[[], Any], cache: LRUCache[Hashable, Any], message: str) -> Any:
    """The cached result, or else the task's, which has the queue's next turn."""
    try:
        job = WORKER.submit(Job({key: task}, cache), urgent=True)
    except QueueFullError as error:
        stop_with(str(error))
    status = st.empty()
    try:
        while not job.ended.wait(0.3):
            status.caption(translated(message))  # each message also lets a click interrupt the wait
    finally:
        WORKER.stop(job)
    status.empty()
    if isinstance(job.results[key], Failure):
        stop_with(job.results[key].reason)
    return job.results[key]
